"""Interrupts from pins: RB0 has one for an edge, and RB4 to RB7 share one for any change."""

from _intrinsics import note, noted, refuse, uninterrupted

import _interrupts

RISING = 1
FALLING = 2

_armed = 0


class Watch:
    """It stands for a pin's interrupt, and is what `Pin.irq` gives."""

    def start(self, pin: object, handler: "Callable | None", trigger: int) -> None:
        global _armed
        line = self.line
        if line.port != "PORTB" or line.bit in (1, 2, 3):
            refuse(f"{line.name} cannot interrupt", "use RB0, RB4, RB5, RB6 or RB7, or read the pin from a Timer")
        if handler is None:
            with uninterrupted():
                _armed &= ~(1 << line.bit)
                if line.bit == 0:
                    INTCON[INTE] = 0
                elif not _armed & 0xF0:
                    INTCON[RBIE] = 0
            return
        note("Pin.irq")
        if line.bit:
            _interrupts.serve(_end_change)
        _interrupts.serve(self.on_change if line.bit else self.on_edge)
        with uninterrupted():
            self.pin = pin
            self.handler = handler
            self.edges = trigger
            _armed |= 1 << line.bit
            if line.bit:
                self.level = line.read()
                INTCON[RBIE] = 1
            else:
                OPTION_REG[INTEDG] = not line.read() if trigger == RISING | FALLING else trigger == RISING
                INTCON[INTF] = 0
                INTCON[INTE] = 1

    def on_edge(self) -> None:
        if INTCON[INTE] and INTCON[INTF]:
            edge = RISING if OPTION_REG[INTEDG] else FALLING
            if self.edges == RISING | FALLING:
                OPTION_REG[INTEDG] = not OPTION_REG[INTEDG]
            INTCON[INTF] = 0
            # The opposite edge may have come before the chip looked for it.
            if self.edges == RISING | FALLING and self.line.read() == OPTION_REG[INTEDG]:
                INTCON[INTF] = 1
            self.call(edge)

    def on_change(self) -> None:
        if INTCON[RBIE] and _armed >> self.line.bit & 1:
            level = self.line.read()
            if level != self.level:
                self.level = level
                self.call(RISING if level else FALLING)

    def call(self, edge: int) -> None:
        if self.edges & edge:
            self.last = edge
            self.handler(self.pin)

    def flags(self) -> int:
        """The edge that caused the last call."""
        return self.last


def _end_change() -> None:
    if INTCON[RBIF]:
        # The flag can be cleared only once the port has been read.
        PORTB
        INTCON[RBIF] = 0


if noted("Pin.irq"):
    _interrupts.last_while(lambda: _armed)
