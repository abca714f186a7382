"""What dicts and sets share. They hash nothing: a search through a few keys is smaller, and about as quick."""

from _intrinsics import is_hashable, refuse_as, solid, subroutine

NOTHING = object()


@subroutine
def _find(keys: "list[K]", wanted: "K") -> int:
    for position, key in enumerate(keys):
        if key == wanted:
            return position
    return -1


def as_key(key: "K") -> "K":
    if not is_hashable(key):
        refuse_as("TypeError", "a list, or anything else that can change, cannot be a key or a member of a set")
    return solid(key)


def position_of(keys: "list[K]", key: "K") -> int:
    return _find(keys, as_key(key))
