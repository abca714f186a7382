"""A list as a priority queue. Its items end up in the same places as in CPython."""

from _intrinsics import fail_with, item_at, store_at, subroutine

__all__ = ("heapify", "heappop", "heappush", "heappushpop", "heapreplace")


@subroutine
def _rise(heap: "list[T]", top: int, place: int) -> None:
    item = item_at(heap, place)
    while place > top and item < item_at(heap, (place - 1) >> 1):
        store_at(heap, place, item_at(heap, (place - 1) >> 1))
        place = (place - 1) >> 1
    store_at(heap, place, item)


@subroutine
def _sink(heap: "list[T]", top: int) -> None:
    """Takes the item all the way down, then lets it rise to where it belongs."""
    item, place = item_at(heap, top), top
    while (child := 2 * place + 1) < len(heap):
        if child + 1 < len(heap) and not item_at(heap, child) < item_at(heap, child + 1):
            child += 1
        store_at(heap, place, item_at(heap, child))
        place = child
    store_at(heap, place, item)
    _rise(heap, top, place)


def heapify(heap: "list[T]", /) -> None:
    """Makes a list a heap."""
    for top in reversed(range(len(heap) // 2)):
        _sink(heap, top)


def heappush(heap: "list[T]", item: "T", /) -> None:
    """Adds an item."""
    heap.append(item)
    _rise(heap, 0, len(heap) - 1)


def heapreplace(heap: "list[T]", item: "T", /) -> "T":
    """Takes the least item out, then adds one."""
    if not heap:
        fail_with("IndexError", "index out of range")
    least = item_at(heap, 0)
    store_at(heap, 0, item)
    _sink(heap, 0)
    return least


def heappop(heap: "list[T]", /) -> "T":
    """Takes the least item out."""
    if not heap:
        fail_with("IndexError", "index out of range")
    last = heap.pop()
    return heapreplace(heap, last) if heap else last


def heappushpop(heap: "list[T]", item: "T", /) -> "T":
    """Adds an item, then takes the least out."""
    return heapreplace(heap, item) if heap and item_at(heap, 0) < item else item
