"""Delays and clocks, as in MicroPython."""

from _intrinsics import CLOCK_HZ, is_known, subroutine
from picpy import delay_us


def sleep(seconds: float) -> None:
    if isinstance(seconds, int):
        sleep_ms(seconds * 1000)
    elif is_known(seconds):
        sleep_us(round(seconds * 1e6))
    else:
        sleep_ms(int(seconds * 1000))


def sleep_ms(ms: int) -> None:
    sleep_us(ms * 1000)


def sleep_us(us: int) -> None:
    if not is_known(us) or us > 0:
        delay_us(us)
