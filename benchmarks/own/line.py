"""Draw lines between random points, as Bresenham does."""

from picpy import u8, i8, i16
from benchio import start, get, put, done


def line(x0: u8, y0: u8, x1: u8, y1: u8) -> None:
    dx: i16 = abs(x1 - x0)
    dy: i16 = -abs(y1 - y0)
    sx: i8 = 1 if x0 < x1 else -1
    sy: i8 = 1 if y0 < y1 else -1
    err: i16 = dx + dy
    while True:
        put(x0)
        put(y0)
        if x0 == x1 and y0 == y1:
            break
        e2: i16 = 2 * err
        if e2 >= dy:
            err += dy
            x0 += sx
        if e2 <= dx:
            err += dx
            y0 += sy


def main() -> None:
    start()
    for _ in range(10):
        line(get() & 127, get() & 63, get() & 127, get() & 63)
    done()


main()
