"""Turning interrupts on, and off again when the program has ended and waits for no callback."""

from _intrinsics import add_handler, at_exit, note, noted


def serve(handler: "Callable[[], None]") -> None:
    """The handler is called at every interrupt, and tests its own flag."""
    add_handler(handler)
    note("library handlers")


def _finish() -> None:
    if not noted("lasting handlers"):
        INTCON[GIE] = 0


if noted("library handlers"):
    INTCON |= 1 << GIE | 1 << PEIE
    at_exit(_finish)
