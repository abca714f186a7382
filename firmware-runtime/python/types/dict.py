"""A dict is a list of keys and a list of values. While they never change, both are tables in flash."""

from _intrinsics import item_at, new_object, store_at, subroutine


@subroutine
def _find(keys: "list[K]", wanted: "K") -> int:
    for position, key in enumerate(keys):
        if key == wanted:
            return position
    return -1


class dict:
    def __init__(self, items: "Iterable[tuple[K, V]]" = (), /) -> None:
        self._keys = []
        self._values = []
        self.update(items)

    def __items__(self) -> "list[K]":
        return self._keys

    def __iter__(self) -> "Iterator[K]":
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)

    def __contains__(self, key: "K") -> bool:
        return _find(self._keys, key) >= 0

    def __getitem__(self, key: "K") -> "V":
        position = _find(self._keys, key)
        if position < 0:
            raise KeyError(key)
        return item_at(self._values, position)

    def __setitem__(self, key: "K", value: "V") -> None:
        position = _find(self._keys, key)
        if position < 0:
            self._keys.append(key)
            self._values.append(value)
        else:
            store_at(self._values, position, value)

    def get(self, key: "K", default: "V | None" = None, /) -> "V | None":
        position = _find(self._keys, key)
        return default if position < 0 else item_at(self._values, position)

    def update(self, items: "dict | Iterable[tuple[K, V]]" = (), /) -> None:
        for key, value in items.items() if isinstance(items, dict) else items:
            self[key] = value

    def keys(self) -> "Iterable[K]":
        return _View(self._keys)

    def values(self) -> "Iterable[V]":
        return _View(self._values)

    def items(self) -> "Iterable[tuple[K, V]]":
        return _Pairs(self._keys, self._values)


class _View:
    def __init__(self, items: "list[T]") -> None:
        self._items = items

    def __items__(self) -> "list[T]":
        return self._items

    def __iter__(self) -> "Iterator[T]":
        return iter(self.__items__())

    def __len__(self) -> int:
        return len(self._items)


class _Pairs(_View):
    def __init__(self, keys: "list[K]", values: "list[V]") -> None:
        self._items = keys
        self._values = values

    def __items__(self) -> "Iterable[tuple[K, V]]":
        return zip(self._items, self._values)


def from_lists(keys: "list[K]", values: "list[V]") -> dict:
    made = new_object(dict)
    made._keys = keys
    made._values = values
    return made


def merged(*parts: dict) -> dict:
    made = {}
    for part in parts:
        made.update(part)
    return made
