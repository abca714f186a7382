"""Built-ins that loop over a sequence. Each is compiled in line, so that a fault names its caller's line."""

from _intrinsics import check_character, first_of, length_of, send
from output import put_utf8


def sum_of(items: "Sequence[int]", total: int) -> int:
    for item in items:
        total += item
    return total


def min_of(items: "Sequence[T]") -> "T":
    if not length_of(items):
        raise ValueError("min() arg is an empty sequence")
    best = first_of(items)
    for item in items:
        if item < best:
            best = item
    return best


def max_of(items: "Sequence[T]") -> "T":
    if not length_of(items):
        raise ValueError("max() arg is an empty sequence")
    best = first_of(items)
    for item in items:
        if item > best:
            best = item
    return best


def any_of(items: "Sequence[T]") -> bool:
    for item in items:
        if item:
            return True
    return False


def all_of(items: "Sequence[T]") -> bool:
    for item in items:
        if not item:
            return False
    return True


def has_item(items: "Sequence[T]", wanted: "T") -> bool:
    for item in items:
        if item == wanted:
            return True
    return False


def has_text(text: str, wanted: str) -> bool:
    for start in range(len(text) - len(wanted) + 1):
        for offset, character in enumerate(wanted):
            if text[start + offset] != character:
                break
        else:
            return True
    return False


def count_of(items: "Sequence[T]", wanted: "T") -> int:
    count = 0
    for item in items:
        if item == wanted:
            count += 1
    return count


def index_of(items: "Sequence[T]", wanted: "T") -> int:
    for index, item in enumerate(items):
        if item == wanted:
            return index
    raise ValueError("the value is not in the sequence")


def reverse_items(items: "list[T]") -> None:
    last = len(items) - 1
    for index in range(len(items) // 2):
        items[index], items[last - index] = items[last - index], items[index]


def copy_items(target: "list[T]", source: "Sequence[T]") -> None:
    for index, item in enumerate(source):
        target[index] = item


def same_items(left: "Sequence[T]", right: "Sequence[T]") -> bool:
    if len(left) != len(right):
        return False
    for a, b in zip(left, right):
        if a != b:
            return False
    return True


def items_before(left: "Sequence[T]", right: "Sequence[T]") -> bool:
    for a, b in zip(left, right):
        if a != b:
            return a < b
    return len(left) < len(right)


def put_character(code: int) -> None:
    if code < 0x80:
        send(code)
    else:
        check_character(code)
        put_utf8(code)


def put_repeated(text: str, count: int) -> None:
    for _ in range(count):
        print(text, end="")


def put_quoted(text: str) -> None:
    for character in text:
        if not " " <= character <= "~" or character in "'\\":
            raise NotImplementedError("repr() of this string")
    print(f"'{text}'", end="")
