"""Fades an LED on RC2 up and down with PWM at 5 kHz. For a 20 MHz clock."""

from picpy import *

FULL = 1000


def set_duty(duty):
    """From 0 to FULL. The two lowest bits of the ten are kept apart from the rest."""
    CCP1CON[CCP1Y] = duty & 1
    CCP1CON[CCP1X] = duty >> 1 & 1
    CCPR1L = duty >> 2


# A period is 4 * 250 cycles of 200 ns.
PR2 = FULL // 4 - 1
CCP1CON = 0b1100  # PWM mode
set_duty(0)
T2CON = 1 << T2CKPS0 | 1 << TMR2ON
TRISC[2] = 0

while True:
    for duty in range(0, FULL, 25):
        set_duty(duty)
        delay_us(20_000)
    for duty in range(FULL, 0, -25):
        set_duty(duty)
        delay_us(20_000)
