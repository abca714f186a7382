"""The methods of strings."""

from _intrinsics import fail, printed_by


def _put_joined(separator: str, pieces: "Iterable[str]") -> None:
    is_first = True
    for piece in pieces:
        if not isinstance(piece, str):
            fail("TypeError", "join() takes only strings")
        if not is_first:
            print(separator, end="")
        print(piece, end="")
        is_first = False


def join(self: str, pieces: "Iterable[str]", /) -> str:
    return printed_by(_put_joined, self, pieces)


def _put_moved(text: str, first: str, last: str, by: int) -> None:
    for character in text:
        if ord(character) > 127:
            fail("notAscii")
        print(chr(ord(character) + by) if first <= character <= last else character, end="")


def upper(self: str) -> str:
    return printed_by(_put_moved, self, "a", "z", -32)


def lower(self: str) -> str:
    return printed_by(_put_moved, self, "A", "Z", 32)


def _is_space(character: str) -> bool:
    return character == " " or "\t" <= character <= "\r" or "\x1c" <= character <= "\x1f"


def strip(self: str) -> str:
    start, stop = 0, len(self)
    while start < stop and _is_space(self[start]):
        start += 1
    while start < stop and _is_space(self[stop - 1]):
        stop -= 1
    return self[start:stop]
