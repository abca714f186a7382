"""Tools for functions."""

from _intrinsics import fail_with, named, own_attribute, refuse, set_field, unrolled
from hashing import NOTHING

__all__ = ("cached_property", "partial", "reduce", "total_ordering", "wraps")


def wraps(wrapped: "Callable") -> "Callable[[T], T]":
    """A decorator that gives a wrapper the name of the function that it wraps."""
    return lambda wrapper: named(wrapper, wrapped.__name__)


class partial:
    """A function with some of its arguments given."""

    def __init__(self, func: "Callable", /, *args: object, **keywords: object) -> None:
        self.func = func
        self.args = args
        self.keywords = keywords

    def __call__(self, /, *args: object, **keywords: object) -> object:
        named = self.keywords.copy()
        named.update(keywords)
        return self.func(*self.args, *args, **named)


def reduce(function: "Callable[[T, T], T]", items: "Iterable[T]", initial: "T" = NOTHING, /) -> "T":
    """Combines the items from the left."""
    has_result = initial is not NOTHING
    if has_result:
        result = initial
    for item in items:
        result, has_result = function(result, item) if has_result else item, True
    if not has_result:
        fail_with("TypeError", "reduce() of empty iterable with no initial value")
    return result


def total_ordering(cls: type) -> type:
    """Gives a class the other comparisons, from `__lt__` or `__gt__`, and `__eq__`."""
    has_less = own_attribute(cls, "__lt__", None) is not None
    if not has_less and own_attribute(cls, "__gt__", None) is None:
        refuse("total_ordering needs the class to define __lt__ or __gt__")
    strict = cls.__lt__ if has_less else cls.__gt__
    derived = (
        ("__le__" if has_less else "__ge__", lambda holds, a, b: holds or a == b),
        ("__gt__" if has_less else "__lt__", lambda holds, a, b: not holds and a != b),
        ("__ge__" if has_less else "__le__", lambda holds, a, b: not holds),
    )
    for name, rule in unrolled(derived):
        if own_attribute(cls, name, None) is None:
            setattr(cls, name, _derived(strict, rule))
    return cls


def _derived(strict: "Callable", rule: "Callable") -> "Callable":
    def method(self: object, other: object) -> bool:
        holds = strict(self, other)
        return holds if holds is NotImplemented else rule(holds, self, other)

    return method


class cached_property:
    """A property that is computed once for each object."""

    def __init__(self, func: "Callable") -> None:
        self.func = func

    def __get__(self, instance: object, owner: type) -> object:
        if instance is None:
            return self
        value = self.func(instance)
        set_field(instance, self.func.__name__, value)
        return value
