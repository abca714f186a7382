"""A character display with an HD44780, on six pins."""

from machine import Pin
from time import sleep_ms, sleep_us

ROW_STARTS = (0x00, 0x40, 0x14, 0x54)


class Display:
    def __init__(self, rs, enable, d4, d5, d6, d7):
        self.rs = Pin(rs, Pin.OUT)
        self.enable = Pin(enable, Pin.OUT)
        self.d4 = Pin(d4, Pin.OUT)
        self.d5 = Pin(d5, Pin.OUT)
        self.d6 = Pin(d6, Pin.OUT)
        self.d7 = Pin(d7, Pin.OUT)
        sleep_ms(20)
        # This leads to 4-bit mode from any other.
        for nibble in (3, 3, 3, 2):
            self._nibble(nibble)
            sleep_ms(5)
        self._send(0x28)
        self._send(0x0C)
        self.clear()

    def _nibble(self, bits):
        self.d4(bits & 1)
        self.d5(bits & 2)
        self.d6(bits & 4)
        self.d7(bits & 8)
        self.enable.on()
        sleep_us(1)
        self.enable.off()
        sleep_us(50)

    def _send(self, byte):
        self._nibble(byte >> 4)
        self._nibble(byte)

    def clear(self):
        self._send(0x01)
        sleep_ms(5)

    def move_to(self, column, row):
        self._send(0x80 | ROW_STARTS[row] + column)

    def write(self, text):
        self.rs.on()
        for character in text:
            self._send(ord(character))
        self.rs.off()
