"""The methods of integers."""

import numbers
from _intrinsics import fail_with, is_known, refuse_as
from packing import bytes_of, fits, number_at


def bit_length(self: int) -> int:
    return numbers.bit_length(+self)


def bit_count(self: int) -> int:
    rest, count = abs(self), 0
    while rest:
        if rest & 1:
            count = count + 1 if is_known(self) else (count + 1) & 127
        rest >>= 1
    return count


def _is_big(byteorder: str) -> bool:
    if not isinstance(byteorder, str):
        refuse_as("TypeError", "the byte order must be 'little' or 'big'")
    if byteorder != "big" and byteorder != "little":
        fail_with("ValueError", "byteorder must be either 'little' or 'big'")
    return byteorder == "big"


def to_bytes(self: int, length: int = 1, byteorder: str = "big", *, signed: bool = False) -> bytes:
    is_big = _is_big(byteorder)
    if length < 0:
        fail_with("ValueError", "length argument must be non-negative")
    if self < 0 and not signed:
        fail_with("OverflowError", "can't convert negative int to unsigned")
    if is_known(length):
        if not fits(self, length, signed):
            fail_with("OverflowError", "int too big to convert")
        return bytes(bytes_of(self, length, is_big))
    if self and (~self if self < 0 else self).bit_length() + bool(signed) > 8 * length:
        fail_with("OverflowError", "int too big to convert")
    return bytes(self >> 8 * (length - 1 - index if is_big else index) & 255 for index in range(length))


def from_bytes(bytes: "Iterable[int]", byteorder: str = "big", *, signed: bool = False) -> int:
    is_big = _is_big(byteorder)
    data = _as_bytes(bytes)
    if is_known(len(data)):
        return number_at(data, 0, len(data), is_big, signed)
    number = 0
    for index in range(len(data)):
        byte = data[index if is_big else len(data) - 1 - index]
        number = byte - 256 if signed and index == 0 and byte > 127 else number * 256 + byte
    return number


def _as_bytes(data: "Iterable[int]") -> bytes:
    if isinstance(data, (int, str)):
        refuse_as("TypeError", "from_bytes() takes bytes")
    return data if isinstance(data, (bytes, bytearray, memoryview)) else bytes(data)
