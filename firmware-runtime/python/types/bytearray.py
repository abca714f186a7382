"""The methods of bytearrays that bytes do not share."""

from _intrinsics import fail_with
from types.bytes import _from_hex
from types.list import __delitem__, append, clear, copy, extend, insert, pop, reverse


def remove(self: bytearray, wanted: int, /) -> None:
    if wanted not in self:
        fail_with("ValueError", "value not found in bytearray")
    del self[self.find(+wanted)]


def fromhex(text: str, /) -> bytearray:
    return _from_hex(bytearray(), text)
