"""The methods of tuples, which other sequences share."""

from _intrinsics import fail


def count(self: "Sequence[T]", wanted: "T", /) -> int:
    found = 0
    for item in self:
        if item == wanted:
            found += 1
    return found


def index(self: "Sequence[T]", wanted: "T", /) -> int:
    for position, item in enumerate(self):
        if item == wanted:
            return position
    fail("ValueError", "the value is not in the sequence")
