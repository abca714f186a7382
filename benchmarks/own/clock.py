"""A 24-hour clock in packed BCD, set from binary and run on by a number of seconds."""

from picpy import u8
from benchio import start, get, put, done

LIMITS = bytes((0x60, 0x60, 0x24))

time = bytearray(3)


def to_bcd(value: u8) -> u8:
    return (value // 10) << 4 | value % 10


def tick() -> None:
    for field in range(3):
        value: u8 = time[field] + 1
        if value & 0x0F == 10:
            value += 6
        if value < LIMITS[field]:
            time[field] = value
            return
        time[field] = 0


def main() -> None:
    start()
    for _ in range(12):
        time[0] = to_bcd(get() % 60)
        time[1] = to_bcd(56 + (get() & 3))
        time[2] = to_bcd(get() % 24)
        for _ in range(get()):
            tick()
        for field in range(2, -1, -1):
            put(time[field])
    done()


main()
