"""The methods of lists, which bytearrays share."""

import _intrinsics
from _intrinsics import is_pulled, item_at, length_of, shorten, store_at, subroutine
from slices import move_tail
from types.tuple import count, index


def append(self: "list[T]", item: "T", /) -> None:
    _intrinsics.append(self, item)


def extend(self: "list[T]", items: "Iterable[T]", /) -> None:
    if is_pulled(items) or isinstance(items, str):
        for item in items:
            _intrinsics.append(self, item)
    else:
        for position in range(length_of(items)):
            _intrinsics.append(self, item_at(items, position))


def _repeat(self: "list[T]", times: int) -> None:
    length = len(self)
    if times <= 0:
        shorten(self, 0)
    for _ in range(times - 1):
        for position in range(length):
            _intrinsics.append(self, item_at(self, position))


def insert(self: "list[T]", position: int, item: "T", /) -> None:
    position = max(position + len(self), 0) if position < 0 else min(position, len(self))
    move_tail(self, position, 1, item)
    store_at(self, position, item)


def pop(self: "list[T]", position: int = -1, /) -> "T":
    length = len(self)
    if not length:
        raise IndexError(f"pop from empty {type(self).__name__}")
    if position == -1:
        item = item_at(self, length - 1)
        shorten(self, length - 1)
        return item
    if not -length <= position < length:
        raise IndexError("pop index out of range")
    if position < 0:
        position += length
    item = item_at(self, position)
    move_tail(self, position + 1, -1, item)
    return item


def clear(self: "list[T]") -> None:
    shorten(self, 0)


def copy(self: "list[T]") -> "list[T]":
    return self[:]


def reverse(self: "list[T]") -> None:
    last = len(self) - 1
    for position in range(len(self) // 2):
        self[position], self[last - position] = self[last - position], self[position]
