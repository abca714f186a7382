from picpy import CCPR1L, OPTION_REG, PR2, PS0, PSA, T0CS

CLOCK = 20_000_000


def set_pwm(hertz, percent):
    for prescale in (1, 4, 16):
        period = CLOCK // 4 // prescale // hertz
        if period <= 256:
            break
    PR2 = period - 1
    CCPR1L = period * percent // 100
    return prescale


for _ in range(int(input())):
    scale = set_pwm(int(input()), int(input()))
    print(scale, PR2, CCPR1L, CLOCK // (4 * scale * (PR2 + 1)))
OPTION_REG = 1 << T0CS | 0b110
OPTION_REG[PSA] = scale == 1
OPTION_REG[PS0] = 1
print(f"{OPTION_REG:#010b}", OPTION_REG[T0CS], PSA)
C = scale + 5  # a bit's name is free to be a variable
print(C)
