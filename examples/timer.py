"""Keeps time with a timer interrupt: blinks an LED on RB0, and prints the uptime each second. For a 20 MHz clock."""

from picpy import *

milliseconds: u32 = 0


@interrupt
def tick():
    global milliseconds
    PIR1[TMR2IF] = 0
    milliseconds += 1


# Timer 2 reloads itself, so it does not drift: 4 * 250 * 5 cycles of 200 ns are 1 ms.
PR2 = 250 - 1
T2CON = (5 - 1) << TOUTPS0 | 1 << T2CKPS0 | 1 << TMR2ON
PIE1[TMR2IE] = 1
INTCON = 1 << GIE | 1 << PEIE

PORTB[0] = 0
TRISB[0] = 0

last: u32 = 0


def wait(period):
    """Returns `period` milliseconds after it last did, even when the count wraps."""
    global last
    while u32(milliseconds - last) < period:
        pass
    last += period


while True:
    wait(500)
    PORTB[0] = 1
    wait(500)
    PORTB[0] = 0
    print("up for", last // 1000, "s")
