"""Find greatest common divisors by remainders, and by shifts and differences."""

from picpy import u8, u16
from benchio import start, get, put, done


def get16() -> u16:
    low: u8 = get()
    return get() << 8 | low


def put16(value: u16) -> None:
    put(value & 0xFF)
    put(value >> 8)


def gcd(a: u16, b: u16) -> u16:
    while b != 0:
        a, b = b, a % b
    return a


def binary(a: u16, b: u16) -> u16:
    shift: u8 = 0
    while (a | b) & 1 == 0:
        a >>= 1
        b >>= 1
        shift += 1
    while a & 1 == 0:
        a >>= 1
    while b != 0:
        while b & 1 == 0:
            b >>= 1
        if a > b:
            a, b = b, a
        b -= a
    return a << shift


def main() -> None:
    start()
    for _ in range(20):
        a: u16 = get16() | 256
        b: u16 = get16() | 512
        put16(gcd(a, b))
        put16(binary(a, b) & 0xFFFF)
    done()


main()
