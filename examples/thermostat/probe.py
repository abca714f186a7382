"""A DS18B20 that is alone on its wire."""

import struct

import _onewire as wire
from machine import Pin
from micropython import const

CONVERSION_MS = const(750)

_SKIP_ROM = const(0xCC)
_CONVERT = const(0x44)
_READ = const(0xBE)


class ProbeError(Exception):
    pass


class Probe:
    def __init__(self, pin: Pin) -> None:
        self.pin = pin
        self.scratchpad = bytearray(9)

    def _command(self, command: int) -> None:
        if not wire.reset(self.pin):
            raise ProbeError("no probe")
        wire.writebyte(self.pin, _SKIP_ROM)
        wire.writebyte(self.pin, command)

    def start(self) -> None:
        """Begins a measurement, which takes CONVERSION_MS."""
        self._command(_CONVERT)

    def read(self) -> float:
        """The last measurement, in degrees Celsius."""
        self._command(_READ)
        for i in range(len(self.scratchpad)):
            self.scratchpad[i] = wire.readbyte(self.pin)
        # A wire that is shorted reads as zeros, which have a good CRC.
        if wire.crc8(self.scratchpad) or not any(self.scratchpad):
            raise ProbeError("bad reading")
        (sixteenths,) = struct.unpack_from("<h", self.scratchpad)
        return sixteenths / 16
