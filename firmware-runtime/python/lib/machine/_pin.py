from _intrinsics import is_known, new_object, note, only, refuse
from typing import Callable

from . import _edges, _line
from ._line import line_of


class _Names:
    def __getattr__(self, name: str) -> "Pin":
        return Pin(name)


class Pin:
    """A digital pin, named as "RB0", as "B0" or by the board."""

    IN = _line.IN
    OUT = _line.OUT
    OPEN_DRAIN = _line.OPEN_DRAIN
    PULL_UP = 1
    PULL_DOWN = 2
    IRQ_RISING = _edges.RISING
    IRQ_FALLING = _edges.FALLING
    DRIVE_0 = 0
    DRIVE_1 = 1

    board = cpu = _Names()

    def __new__(cls, *args: object, **kwargs: object) -> "Pin":
        return only(Pin, _line=line_of(args[0] if args else kwargs["id"])) if cls is Pin else new_object(cls)

    def __init__(
        self,
        id: "str | int | tuple[str, int] | Pin",
        mode: "int | None" = -1,
        pull: "int | None" = -1,
        *,
        value: object = None,
        drive: int = 0,
    ) -> None:
        if type(self) is not Pin:
            self._line = line_of(id)
        Pin.init(self, mode, pull, value=value, drive=drive)

    def init(self, mode: "int | None" = -1, pull: "int | None" = -1, *, value: object = None, drive: int = 0) -> None:
        """Changes what is given. DRIVE_1 marks a load so heavy that the pin may not read as it is driven."""
        line = self._line
        if pull == Pin.PULL_DOWN:
            refuse(
                "the chip has no pull-downs",
                "fit a resistor to ground, or wire the switch to ground and use Pin.PULL_UP on one of RB0 to RB7",
            )
        if pull == Pin.PULL_UP:
            if line.port == "PORTB":
                OPTION_REG[NOT_RBPU] = 0
            # A bus needs a resistor of its own in any case, and its drivers ask for the pull-up on any pin.
            elif mode != Pin.OPEN_DRAIN:
                refuse(f"{line.name} has no pull-up", "use one of RB0 to RB7, or fit a resistor to 5 V")
        if drive:
            note("loaded " + line.port)
        if mode == Pin.IN:
            line.configure(Pin.IN, value)
        elif mode == Pin.OUT:
            line.configure(Pin.OUT, value)
        elif mode == Pin.OPEN_DRAIN:
            line.configure(Pin.OPEN_DRAIN, value)
        elif mode is not None and mode != -1:
            if is_known(mode):
                refuse(f"{mode!r} is not a mode of a pin", "use Pin.IN, Pin.OUT or Pin.OPEN_DRAIN")
            raise ValueError("invalid pin mode")
        elif value is not None:
            line.write(value)

    def value(self, x: object = None) -> int:
        """Gives the pin's level, or sets it to the truth of x."""
        if x is None:
            return self._line.read()
        self._line.write(x)

    __call__ = value

    def on(self) -> None:
        self._line.write(1)

    def off(self) -> None:
        self._line.write(0)

    high = on
    low = off

    def toggle(self) -> None:
        self._line.toggle()

    def irq(
        self,
        handler: "Callable[[Pin], object] | None" = None,
        trigger: int = IRQ_FALLING | IRQ_RISING,
        *,
        priority: int = 1,
        wake: "int | None" = None,
        hard: bool = False,
    ) -> "_edges.Watch":
        """Calls the handler with this pin at each edge, or with None no longer. RB0 and RB4 to RB7 can do that."""
        watch = only(_edges.Watch, line=self._line)
        watch.start(self, handler, trigger)
        return watch

    def __repr__(self) -> str:
        return f"Pin({self._line.name})"


class Signal:
    """A pin that is on when it is low, if `invert` is set."""

    def __init__(self, pin: "Pin | str", *args: "int | None", invert: bool = False, **kwargs: object) -> None:
        self._pin = pin if hasattr(pin, "value") else Pin(pin, *args, **kwargs)
        self._invert = bool(invert)

    def value(self, x: object = None) -> int:
        if x is None:
            return self._pin.value() ^ self._invert
        self._pin.value(not x if self._invert else x)

    __call__ = value

    def on(self) -> None:
        self.value(1)

    def off(self) -> None:
        self.value(0)
