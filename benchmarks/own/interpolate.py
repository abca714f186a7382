"""A thermistor's 10-bit reading to tenths of a degree, between the points of a table."""

from picpy import u8, u16, i16
from benchio import start, get, put, done

TENTHS = (1500, 1016, 763, 621, 520, 439, 370, 308, 250, 194, 139, 83, 22, -47, -132, -256, -550)


def temperature(reading: u16) -> i16:
    segment: u8 = reading >> 6
    fraction: u8 = reading & 63
    first: i16 = TENTHS[segment]
    return first + ((TENTHS[segment + 1] - first) * fraction >> 6)


def main() -> None:
    start()
    coldest: i16 = 32767
    for _ in range(64):
        high: u8 = get()
        tenths: i16 = temperature(high << 2 | get() >> 6)
        coldest = min(coldest, tenths)
        put(tenths & 0xFF)
        put(tenths >> 8 & 0xFF)
    put(coldest >> 2 & 0xFF)
    done()


main()
