from picpy import *
def pattern():
    for i in range(3):
        yield i + 1
    while True:
        yield 9
g = pattern()
v: u8 = 0
@interrupt
def tick():  # refused: generator cannot be shared
    global v
    INTCON[T0IF] = 0
    v = next(g)
OPTION_REG = 8
INTCON = 1 << GIE | 1 << T0IE
delay_us(5000)
print(v)
