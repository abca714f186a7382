"""Prints the voltage on AN0 (RA0) ten times a second. For a supply of 5 V and a clock of up to 20 MHz.

picpy run examples/adc.py --pin AN0=3.3V --timeout 0.5
"""

from picpy import *

SUPPLY_MILLIVOLTS = 5000


def convert(channel):
    """From 0 to 1023."""
    ADCON0 = 1 << ADCS1 | channel << CHS0 | 1 << ADON  # a bit takes 32 clock periods
    delay_us(20)  # the holding capacitor charges
    ADCON0[GO] = 1
    while ADCON0[GO]:
        pass
    return ADRESH << 8 | ADRESL


ADCON1 = 1 << ADFM | 0b1110  # the result is at the right, and only AN0 is analog

while True:
    millivolts = convert(0) * SUPPLY_MILLIVOLTS // 1024
    print(f"{millivolts // 1000}.{millivolts % 1000:03} V")
    delay_us(100_000)
