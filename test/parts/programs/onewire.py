"""A 1-Wire master on RB0."""

from picpy import delay_us


def reset(low_us=480):
    PORTB = 0
    TRISB[0] = 0
    delay_us(low_us)
    TRISB[0] = 1
    delay_us(70)
    present = not PORTB[0]
    delay_us(410)
    return present


def slot(bit):
    TRISB[0] = 0
    delay_us(2)
    if bit:
        TRISB[0] = 1
    delay_us(8)
    heard = PORTB[0]
    delay_us(52)
    TRISB[0] = 1
    delay_us(2)
    return heard


def exchange(byte=0xFF):
    heard = 0
    for bit in range(8):
        heard = heard >> 1 | slot(byte >> bit & 1) << 7
    return heard
