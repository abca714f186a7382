"""A ring of records in an I2C EEPROM. Their serial numbers show where it ends, so no cell wears faster than another."""

import time
from typing import Iterator

from machine import I2C

from record import SIZE, Record, decode, encode

ADDRESS = 0x50
WRITE_MS = 5


class Log:
    def __init__(self, i2c: I2C, slots: int) -> None:
        self.i2c = i2c
        self.slots = slots
        self.count = 0
        for slot in range(slots):
            record = self._read(slot)
            if record is not None:
                self.count = max(self.count, record.serial + 1)

    def _read(self, slot: int) -> "Record | None":
        return decode(self.i2c.readfrom_mem(ADDRESS, slot * SIZE, SIZE, addrsize=16))

    def append(self, tenths: int) -> None:
        data = encode(Record(self.count, tenths))
        self.i2c.writeto_mem(ADDRESS, self.count % self.slots * SIZE, data, addrsize=16)
        time.sleep_ms(WRITE_MS)
        self.count += 1

    def __iter__(self) -> Iterator[Record]:
        """Oldest first."""
        for serial in range(max(0, self.count - self.slots), self.count):
            record = self._read(serial % self.slots)
            if record is not None:
                yield record

    def print_csv(self) -> None:
        print("sample,celsius")
        for serial, tenths in self:
            print(f"{serial},{tenths / 10:.1f}")
