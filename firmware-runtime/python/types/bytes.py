"""The methods of bytes, which bytearrays share."""

from _intrinsics import printed_by
from encodings import put_decoded
import types.tuple as _sequence


def count(self: bytes, wanted: int, /) -> int:
    return _sequence.count(self, bytes((wanted,))[0])


def index(self: bytes, wanted: int, /) -> int:
    return _sequence.index(self, bytes((wanted,))[0])


def decode(self: bytes, encoding: str = "utf-8") -> str:
    return printed_by(put_decoded, self, encoding)
