"""The methods of memoryviews."""

from types.bytes import hex


def tobytes(self: memoryview) -> bytes:
    return bytes(self)


def tolist(self: memoryview) -> "list[int]":
    return list(self)
