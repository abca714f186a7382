TRISB = 0
PORTB = 0b0000_0001
LED = 7


def rotate():
    PORTB = PORTB << 1 | PORTB >> 7


def blink():
    PORTB[LED] = not PORTB[LED]


for _ in range(int(input())):
    rotate()
    blink()
    print(f"{PORTB:08b}")
pin = int(input())
PORTB[pin] = 1
PORTB[0] = PORTB[pin]
PORTB ^= 0xF0
print(PORTB, PORTB[pin], PORTB[pin + 1])
PORTB += int(input())
PORTB &= ~(1 << pin)
print(PORTB, TRISB)
