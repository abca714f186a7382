"""Conversions, and a count of how many were made."""
__all__ = ["to_fahrenheit", "to_kelvin", "ZERO_C"]

ZERO_C = 273
conversions = 0


def _count():
    global conversions
    conversions += 1


def to_fahrenheit(celsius):
    _count()
    return celsius * 9 // 5 + 32


def to_kelvin(celsius):
    _count()
    return celsius + ZERO_C
