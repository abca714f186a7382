"""One measurement, and the eight bytes in which it is stored."""

import struct
from collections import namedtuple

Record = namedtuple("Record", ("serial", "tenths"))

LAYOUT = "<IhH"
SIZE = struct.calcsize(LAYOUT)


def crc16(data: bytes) -> int:
    crc = 0xFFFF
    for byte in data:
        crc ^= byte << 8
        for _ in range(8):
            crc = (crc << 1 ^ 0x1021 if crc & 0x8000 else crc << 1) & 0xFFFF
    return crc


def encode(record: Record) -> bytes:
    body = struct.pack("<Ih", record.serial, record.tenths)
    return body + struct.pack("<H", crc16(body))


def decode(data: bytes) -> "Record | None":
    """None for bytes that are erased, or that a power cut has torn."""
    serial, tenths, crc = struct.unpack(LAYOUT, data)
    return Record(serial, tenths) if crc == crc16(data[:-2]) else None
