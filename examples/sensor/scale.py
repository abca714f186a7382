"""The arithmetic of an LM35 thermometer, which gives 10 mV for each degree."""

from picpy import i16, u16

FULL_SCALE = 1023
SUPPLY_MILLIVOLTS = 5000
HOTTEST = 1500


def to_millivolts(reading: u16) -> u16:
    if reading > FULL_SCALE:
        raise ValueError("the converter has ten bits")
    return (reading * SUPPLY_MILLIVOLTS + FULL_SCALE // 2) // FULL_SCALE


def to_tenths(reading: u16, offset: i16) -> i16:
    """Tenths of a degree Celsius."""
    millivolts = to_millivolts(reading)
    if millivolts > HOTTEST:
        raise ValueError("out of the sensor's range")
    return millivolts + offset


def median(a: u16, b: u16, c: u16) -> u16:
    return max(min(a, b), min(max(a, b), c))
