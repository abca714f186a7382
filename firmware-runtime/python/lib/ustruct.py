"""MicroPython's struct, which takes a buffer that is too long, and keeps the low bits of a number that is too large."""

from _intrinsics import unrolled
from picpy import i8, i16, i32, i64
from struct import _layout
from struct import calcsize as calcsize
from struct import unpack_from as unpack_from
from struct import pack as _pack
from struct import pack_into as _pack_into

__all__ = ("calcsize", "pack", "pack_into", "unpack", "unpack_from")


def _wrapped(format: str, values: tuple) -> tuple:
    kept = ()
    for (code, _, size), value in unrolled(zip(_layout(format)[0], values)):
        if code in "BHILQ" and isinstance(value, int):
            value &= (1 << 8 * size) - 1
        elif code in "bhilq" and isinstance(value, int):
            value = (i8, i16, i32, i64)[size.bit_length() - 1](value)
        kept += (value,)
    return kept + values[len(kept) :]


def pack(format: str, /, *values: object) -> bytes:
    """The values as bytes."""
    return _pack(format, *_wrapped(format, values))


def pack_into(format: str, buffer: bytearray, offset: int, /, *values: object) -> None:
    """Writes the values into the buffer."""
    _pack_into(format, buffer, offset, *_wrapped(format, values))


def unpack(format: str, buffer: bytes, /) -> tuple:
    """The values at the start of the buffer."""
    return unpack_from(format, buffer)
