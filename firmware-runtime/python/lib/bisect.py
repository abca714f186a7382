"""Searches in a sorted sequence."""

from _intrinsics import fail_with

__all__ = ("bisect", "bisect_left", "bisect_right", "insort", "insort_left", "insort_right")


def _boundary(items: "Sequence[T]", low: int, high: "int | None", key: "Callable | None", is_before: "Callable") -> int:
    if low < 0:
        fail_with("ValueError", "lo must be non-negative")
    if high is None:
        high = len(items)
    while low < high:
        middle = (low + high) >> 1
        if is_before(items[middle] if key is None else key(items[middle])):
            low = middle + 1
        else:
            high = middle
    return low


def bisect_left(a: "Sequence[T]", x: "T", lo: int = 0, hi: "int | None" = None, *, key: "Callable | None" = None) -> int:
    """Where x belongs, before any equal items."""
    return _boundary(a, lo, hi, key, lambda item: item < x)


def bisect_right(a: "Sequence[T]", x: "T", lo: int = 0, hi: "int | None" = None, *, key: "Callable | None" = None) -> int:
    """Where x belongs, after any equal items."""
    return _boundary(a, lo, hi, key, lambda item: not x < item)


def insort_left(a: "list[T]", x: "T", lo: int = 0, hi: "int | None" = None, *, key: "Callable | None" = None) -> None:
    """Inserts x before any equal items."""
    a.insert(bisect_left(a, x if key is None else key(x), lo, hi, key=key), x)


def insort_right(a: "list[T]", x: "T", lo: int = 0, hi: "int | None" = None, *, key: "Callable | None" = None) -> None:
    """Inserts x after any equal items."""
    a.insert(bisect_right(a, x if key is None else key(x), lo, hi, key=key), x)


bisect, insort = bisect_right, insort_right
