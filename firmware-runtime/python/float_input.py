"""Reads a float from text, as `float()` does."""

from float_text import from_decimal
from floats import INFINITY, NAN, SIGN
from picpy import i16, u8, u16, u32, u64

# A NaN that no text gives.
INVALID = NAN | 0xFF

# The parts of a number, in their order.
WHOLE = 0
FRACTION = 1
EXPONENT = 2

WORDS = b"infinity\0nan\0"
NAN_START = 9


def parse(text: str) -> u32:
    number: u64 = 0
    power: i16 = 0
    exponent: u16 = 0
    part: u8 = WHOLE
    # The sign of the number, and that of its exponent.
    signs: u8 = 0
    # How far into WORDS it has come.
    spelt: u8 = 0
    last: u8 = 0
    has_digits = has_ended = False
    for character in text:
        code: u8 = min(ord(character), 255)
        if code == 32 or 9 <= code <= 13:
            has_ended = last != 0
            continue
        if has_ended:
            return INVALID
        digit: u8 = code - 48
        if digit < 10 and not spelt:
            has_digits = True
            if part == EXPONENT:
                if exponent < 0x400:
                    exponent = exponent * 10 + digit
            elif number >> 56:
                power += 1 - part
            else:
                number = number * 10 + digit
                power -= part
        elif last == 95:
            return INVALID
        elif code == 95:
            if u8(last - 48) >= 10:
                return INVALID
        elif (code == 43 or code == 45) and (not last or last | 32 == 101):
            if code == 45:
                signs |= 2 if last else 1
        elif code == 46 and part == WHOLE and not spelt:
            part = FRACTION
        elif code | 32 == 101 and has_digits and part != EXPONENT:
            part = EXPONENT
            has_digits = False
        else:
            if not spelt and code | 32 == 110:
                spelt = NAN_START
            if part or has_digits or code | 32 != WORDS[spelt]:
                return INVALID
            spelt += 1
        last = code
    if spelt == NAN_START + 3:
        return NAN
    if spelt == 3 or spelt == 8:
        bits = INFINITY
    elif has_digits and last != 95:
        power = power - exponent if signs & 2 else power + exponent
        # Further out, every number is zero or infinite.
        bits = from_decimal(number, max(-70, min(power, 40)))
    else:
        return INVALID
    return bits | SIGN if signs & 1 else bits
