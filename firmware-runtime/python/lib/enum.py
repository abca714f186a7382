"""Enumerations. A variable that holds one of several members is one byte; names are in flash only if they are used."""

from _intrinsics import bound_names, fail, is_descriptor, new_object, own_attribute, printed_by, record, refuse, refuse_as, subroutine, unrolled

__all__ = ("Enum", "Flag", "IntEnum", "IntFlag", "auto", "unique")


class auto:
    """Stands for the next value."""


def _is_member(name: str, value: object) -> bool:
    if name.startswith("_") and (name.endswith("_") or "__" in name):
        return False
    return not is_descriptor(value)


def _add_members(cls: type) -> None:
    members, names, values = (), (), ()
    for name in unrolled(bound_names(cls)):
        value = own_attribute(cls, name, None)
        if _is_member(name, value):
            if isinstance(value, auto):
                value = cls._generate_next_value_(name, 1, len(values), values)
            known = [member for member in members if member._value_ == value]
            member = known[0] if known else cls._create_(name, value)
            members += () if known else (member,)
            names += ((name, member),)
            values += (value,)
            setattr(cls, name, member)
    cls._members_ = members
    cls.__members__ = dict(names)


class Enum:
    """The base of an enumeration."""

    _members_ = ()

    def __init_subclass__(cls) -> None:
        if cls._members_:
            refuse_as("TypeError", "an enumeration that has members cannot be extended")
        if own_attribute(cls, "__new__", None) is not None and "_create_" not in bound_names(cls):
            refuse("an enumeration cannot have a __new__ of its own", "use __init__")
        if own_attribute(cls, "__init__", None) is not None:
            # It runs once for each member, and not when one is looked up by its value.
            cls._prepare_ = cls.__init__
            del cls.__init__
        _add_members(cls)

    @classmethod
    def _create_(cls, name: str, value: object) -> "Enum":
        member = new_object(cls)
        member._name_, member._value_ = name, value
        if hasattr(cls, "_prepare_"):
            member._prepare_(*value if isinstance(value, tuple) else (value,))
        return member

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: tuple) -> object:
        return max(last_values) + 1 if last_values else start

    @classmethod
    def _missing_(cls, value: object) -> None:
        return None

    def __new__(cls, value: object, names: object = None) -> "Enum":
        if names is not None:
            refuse("an enumeration must be written as a class")
        if isinstance(value, cls):
            return value
        for member in unrolled(cls._members_):
            if member._value_ == value:
                return member
        member = cls._missing_(value)
        if member is None:
            raise ValueError(f"{value!r} is not a valid {cls.__name__}")
        return member

    def __class_len__(cls) -> int:
        return len(cls._members_)

    def __class_items__(cls) -> "tuple[Enum, ...]":
        return cls._members_

    def __class_iter__(cls) -> "Iterator[Enum]":
        return iter(cls._members_)

    def __class_reversed__(cls) -> "Iterator[Enum]":
        return reversed(cls._members_)

    def __class_contains__(cls, member: object) -> bool:
        if not isinstance(member, Enum):
            refuse("versions of CPython disagree on whether a plain value is in an enumeration", f"catch the ValueError of {cls.__name__}(value)")
        return isinstance(member, cls)

    def __class_getitem__(cls, name: str) -> "Enum":
        return cls.__members__[name]

    def __class_repr__(cls) -> str:
        return f"<{'flag' if issubclass(cls, Flag) else 'enum'} '{cls.__name__}'>"

    @property
    def name(self) -> str:
        return self._name_

    @property
    def value(self) -> object:
        return self._value_

    def __str__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__}.{self.name}: {self._value_!r}>"

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)


def _plain(value: object) -> object:
    return value._value_ if isinstance(value, _Integer) else value


def _operator(operation: "Callable[[int, int], T]") -> "tuple[Callable, Callable]":
    """The special method, and its mirror image."""
    return (
        lambda self, other: operation(self._value_, _plain(other)),
        lambda self, other: operation(_plain(other), self._value_),
    )


class _Integer:
    __base_type__ = int

    def __index__(self) -> int:
        return self._value_

    def __bool__(self) -> bool:
        return self._value_ != 0

    def __float__(self) -> float:
        return float(self._value_)

    def __neg__(self) -> int:
        return -self._value_

    def __invert__(self) -> int:
        return ~self._value_

    def __abs__(self) -> int:
        return abs(self._value_)

    def __str__(self) -> str:
        return str(self._value_)

    def __format__(self, spec: str) -> str:
        return format(self._value_, spec) if spec else str(self)

    def to_bytes(self, *args: object, **named: object) -> bytes:
        return self._value_.to_bytes(*args, **named)

    def bit_length(self) -> int:
        return self._value_.bit_length()

    __int__ = __pos__ = __hash__ = __index__
    __eq__, _ = _operator(lambda a, b: a == b)
    __lt__, __gt__ = _operator(lambda a, b: a < b)
    __le__, __ge__ = _operator(lambda a, b: a <= b)
    __add__, __radd__ = _operator(lambda a, b: a + b)
    __sub__, __rsub__ = _operator(lambda a, b: a - b)
    __mul__, __rmul__ = _operator(lambda a, b: a * b)
    __truediv__, __rtruediv__ = _operator(lambda a, b: a / b)
    __floordiv__, __rfloordiv__ = _operator(lambda a, b: a // b)
    __mod__, __rmod__ = _operator(lambda a, b: a % b)
    __pow__, __rpow__ = _operator(lambda a, b: a ** b)
    __lshift__, __rlshift__ = _operator(lambda a, b: a << b)
    __rshift__, __rrshift__ = _operator(lambda a, b: a >> b)
    __and__, __rand__ = _operator(lambda a, b: a & b)
    __or__, __ror__ = _operator(lambda a, b: a | b)
    __xor__, __rxor__ = _operator(lambda a, b: a ^ b)


class IntEnum(_Integer, Enum):
    """An enumeration whose members are also integers."""


def _flag_operator(operation: "Callable[[int, int], int]") -> "Callable":
    def method(self: "Flag", other: object) -> "Flag":
        if not isinstance(other, type(self)) and not (isinstance(self, int) and isinstance(other, int)):
            return NotImplemented
        return type(self)(operation(self._value_, other._value_ if isinstance(other, Enum) else other))

    return method


class Flag(Enum):
    """An enumeration of bits, which combine with `|`, `&`, `^` and `~`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._members_ = tuple([member for member in cls._members_ if member._value_.bit_count() == 1])
        cls._mask_ = sum([member._value_ for member in cls._members_])
        for member in unrolled(cls.__members__.values()):
            if member._value_ & ~cls._mask_:
                refuse(f"each bit of a {cls.__name__} needs a name of its own")

    @classmethod
    def _create_(cls, name: str, value: int) -> "Flag":
        return record(cls, ("_value_",), (value,))

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: tuple) -> int:
        return 1 << max(last_values).bit_length() if last_values else start

    def __new__(cls, value: int) -> "Flag":
        if isinstance(value, cls):
            return value
        span = 1 << cls._mask_.bit_length()
        if value < 0:
            value += max(span, 1 << value.bit_length()) if issubclass(cls, int) else span
        if not issubclass(cls, int) and value & ~cls._mask_:
            fail("ValueError", f"this is not a value of {cls.__name__}")
        return cls._create_("", value)

    @property
    def name(self) -> "str | None":
        return printed_by(_put_name, self) if self._has_name_() else None

    def _has_name_(self) -> bool:
        return bool(self._value_ & self._mask_) or self._value_ == 0 and self in self.__members__.values()

    def __str__(self) -> str:
        return Enum.__str__(self) if self._has_name_() else f"{type(self).__name__}({self._value_})"

    def __repr__(self) -> str:
        return Enum.__repr__(self) if self._has_name_() else f"<{type(self).__name__}: {self._value_}>"

    def __eq__(self, other: object) -> bool:
        return self._value_ == other._value_ if isinstance(other, type(self)) else NotImplemented

    def __hash__(self) -> int:
        refuse("hash() is not supported")

    def __bool__(self) -> bool:
        return self._value_ != 0

    def __contains__(self, other: "Flag") -> bool:
        if not isinstance(other, type(self)):
            refuse_as("TypeError", f"only a {type(self).__name__} can be in one")
        return other._value_ & self._value_ == other._value_

    def __iter__(self) -> "Iterator[Flag]":
        return (member for member in self._members_ if member._value_ & self._value_)

    def __len__(self) -> int:
        return self._value_.bit_count()

    def __invert__(self) -> "Flag":
        return type(self)(~self._value_ if isinstance(self, int) else self._mask_ & ~self._value_)

    __or__ = __ror__ = _flag_operator(lambda a, b: a | b)
    __and__ = __rand__ = _flag_operator(lambda a, b: a & b)
    __xor__ = __rxor__ = _flag_operator(lambda a, b: a ^ b)


@subroutine
def _put_name(flags: Flag) -> None:
    for name, member in flags.__members__.items():
        if member._value_ == flags._value_:
            print(name, end="")
            return
    left = flags._value_
    for name, member in flags.__members__.items():
        if member._value_ & left and not member._value_ & member._value_ - 1:
            left ^= member._value_
            print(name, end="|" if left else "")
    if left:
        print(left, end="")


class IntFlag(Flag, _Integer):
    """Flags that are also integers."""

    __str__, __format__, __eq__ = _Integer.__str__, _Integer.__format__, _Integer.__eq__


def unique(cls: type) -> type:
    """Checks that no value has two names."""
    if len({member._value_ for member in cls.__members__.values()}) < len(cls.__members__):
        refuse_as("ValueError", f"a value of {cls.__name__} has two names")
    return cls
