"""An HD44780 character display behind a PCF8574 backpack."""

import time

from machine import I2C
from micropython import const

_DATA = const(0x01)
_ENABLE = const(0x04)
_BACKLIGHT = const(0x08)

_CLEAR = const(0x01)
_MOVE_RIGHT = const(0x06)
_DISPLAY_ON = const(0x0C)
_TWO_ROWS = const(0x28)
_SET_ADDRESS = const(0x80)
_DEGREE_SIGN = const(0xDF)


class Lcd:
    def __init__(self, i2c: I2C, address: int = 0x27, columns: int = 16) -> None:
        self.i2c = i2c
        self.address = address
        self.columns = columns
        time.sleep_ms(20)
        # From any state, this leads to the four-bit mode.
        for nibble in (0x30, 0x30, 0x30, 0x20):
            self._pulse(nibble)
            time.sleep_ms(5)
        for command in (_TWO_ROWS, _DISPLAY_ON, _MOVE_RIGHT, _CLEAR):
            self._write(command)
        time.sleep_ms(2)

    def _pulse(self, bits: int) -> None:
        bits |= _BACKLIGHT
        self.i2c.writeto(self.address, bytes([bits, bits | _ENABLE, bits]))

    def _write(self, byte: int, mode: int = 0) -> None:
        self._pulse(byte & 0xF0 | mode)
        self._pulse(byte << 4 & 0xF0 | mode)

    def show(self, row: int, text: str) -> None:
        """Replaces a whole row."""
        self._write(_SET_ADDRESS | row * 0x40)
        for character in text.ljust(self.columns):
            self._write(_DEGREE_SIGN if character == "°" else ord(character), _DATA)
