"""Turning interrupts on, and off again when the program has ended and awaits no callback."""

from _intrinsics import add_handler, at_exit, enlist, enlisted, note, noted, uninterrupted


def serve(handler: "Callable[[], None]") -> None:
    """The handler is called at every interrupt, and tests its own flag."""
    add_handler(handler)
    note("library handlers")


def last_while(is_awaited: "Callable[[], object]") -> None:
    enlist("awaited", is_awaited)


def _awaits(first: "Callable[[], object] | None" = None, *others: "Callable[[], object]") -> object:
    if not others:
        return first and first()
    # One callback may hand over to another.
    with uninterrupted():
        return first() or _awaits(*others)


def _finish() -> None:
    while _awaits(*enlisted("awaited")):
        pass
    if not noted("@interrupt"):
        INTCON[GIE] = 0


if noted("library handlers"):
    INTCON |= 1 << GIE | 1 << PEIE
    at_exit(_finish)
