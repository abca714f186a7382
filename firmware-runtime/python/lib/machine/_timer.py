from _intrinsics import enlist, enlisted_at, is_known, new_object, note, noted, only, refuse, this_place, uninterrupted
from picpy import u32
from typing import Callable

import _counter

from ._alarms import Alarm


class _Ticker(Alarm):
    def ring(self) -> None:
        if self.repeats:
            self.wait(self.period)
        else:
            self.stop()
        callback = self.callback
        if callback is not None:
            callback(self.timer)


def _ticker(number: int) -> _Ticker:
    return only(_Ticker, name=f"timer {number}")


def _claim(id: int) -> _Ticker:
    if not is_known(id):
        refuse("a timer's number must be known at compile time", "leave it out, for a timer of its own")
    place = this_place()
    if id != -1 and enlist(f"Timer({id})", place) > 0:
        refuse(
            f"Timer({id}) is in use already, at {enlisted_at(f'Timer({id})')}",
            "use that object, another number, or Timer(-1), which is always a timer of its own",
        )
    number = enlist("timers", place)
    note("timers", 1 << number)
    return _ticker(number)


class Timer:
    """Calls a function from the interrupt handler, once or again and again. Any number of timers share timer 1."""

    ONE_SHOT = 0
    PERIODIC = 1

    def __new__(cls, *args: object, **kwargs: object) -> "Timer":
        if cls is not Timer:
            return new_object(cls)
        # It outlives the function or the callback that makes it.
        return only(Timer, _ticker=_claim(args[0] if args else kwargs.get("id", -1)))

    def __init__(self, id: int = -1, **settings: object) -> None:
        if type(self) is not Timer:
            self._ticker = _claim(id)
        if settings:
            self.init(**settings)

    def init(
        self,
        *,
        mode: int = PERIODIC,
        freq: "float | None" = None,
        period: int = 1000,
        tick_hz: int = 1000,
        callback: "Callable[[Timer], object] | None" = None,
        hard: bool = True,
    ) -> None:
        """`period` is in milliseconds, and `freq` takes its place."""
        if (period < 0) if freq is None else (freq <= 0):
            raise ValueError("invalid period")
        counts = _counter.to_counts(u32(period), tick_hz) if freq is None else _counter.per_cycle(freq)
        ticker = self._ticker
        with uninterrupted():
            ticker.repeats = mode == Timer.PERIODIC
            ticker.period = counts
            ticker.callback = callback
            ticker.timer = self
            ticker.start("a Timer", counts)

    def deinit(self) -> None:
        self._ticker.stop()


for _number in range(noted("timers").bit_length()):
    _late = _ticker(_number)
    if _late.expect():
        _late.repeats, _late.period, _late.callback, _late.timer = False, 0, None, None
