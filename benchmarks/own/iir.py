"""Smooth 10-bit samples with two first-order filters."""

from picpy import u8, u16, i16
from benchio import start, get, put, done


def get16() -> u16:
    low: u8 = get()
    return get() << 8 | low


def put16(value: u16) -> None:
    put(value & 0xFF)
    put(value >> 8)


level: i16 = 0
accumulator: u16 = 0


def smooth(x: i16) -> i16:
    global level
    level += (x - level) >> 3
    return level


def main() -> None:
    global accumulator
    start()
    count: u8 = 0
    while count < 100:
        x: u16 = get16() & 0x3FF
        put16(smooth(x) & 0xFFFF)
        accumulator = accumulator - (accumulator >> 4) + x
        put16(accumulator >> 4)
        count += 1
    done()


main()
