"""Debounce eight keys at once with vertical counters, and repeat a key that is held."""

from picpy import u8
from benchio import start, get, put, done

REPEAT_AFTER = 6

state: u8 = 0
count0: u8 = 0xFF
count1: u8 = 0xFF
held: u8 = 0


def scan(pins: u8) -> u8:
    global state, count0, count1, held
    changed: u8 = state ^ pins
    count0 = ~(count0 & changed) & 0xFF
    count1 = count0 ^ (count1 & changed)
    changed &= count0 & count1
    state ^= changed
    if changed or not state:
        held = 0
    elif held < REPEAT_AFTER:
        held += 1
    else:
        return state
    return state & changed


def main() -> None:
    start()
    for _ in range(20):
        keys: u8 = get()
        for tick in range(12):
            bounce: u8 = get() if tick < 2 else 0
            pressed: u8 = scan(keys ^ bounce)
            if pressed:
                put(pressed)
        put(state)
    done()


main()
