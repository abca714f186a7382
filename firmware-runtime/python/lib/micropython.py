"""What MicroPython's programs tell its compiler. All code is native here, and constants are found without help."""

from typing import Any, Callable, TypeVar

_T = TypeVar("_T")


def const(value: _T) -> _T:
    return value


def native(function: _T) -> _T:
    return function


def viper(function: _T) -> _T:
    return function


def alloc_emergency_exception_buf(size: int) -> None:
    pass


def kbd_intr(character: int) -> None:
    pass


def schedule(function: "Callable[[Any], object]", argument: object) -> None:
    """Calls the function at once, since a handler may do all that other code may."""
    function(argument)
