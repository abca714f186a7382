"""Which pins of ports A and E are analog. All are at reset, and then read as 0. The chip has only a few mixes."""

from _intrinsics import noted

# The channels that each value of PCFG makes analog, fewest first.
_MIXES = ((0x00, 6), (0x01, 14), (0x0B, 4), (0x1F, 2), (0x3F, 9), (0xFF, 0))


def narrowest_mix(channels: int) -> "tuple[int, int]":
    for mix in _MIXES:
        if channels & ~mix[0] == 0:
            return mix


def resting_mix() -> "tuple[int, int]":
    """The mix with the most of the program's analog pins, and none of its digital ones."""
    best = _MIXES[0]
    for mix in _MIXES:
        if not mix[0] & noted("digital channels") and mix[0] & ~best[0] & noted("analog channels"):
            best = mix
    return best


def select(setting: int) -> None:
    ADCON1 = setting


if noted("digital channels") or noted("analog channels"):
    select(resting_mix()[1])
