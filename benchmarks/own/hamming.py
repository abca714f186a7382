"""Encode nibbles in a Hamming code, flip a bit, and correct it."""

from picpy import u8
from benchio import start, get, put, done


def parity(x: u8) -> u8:
    x ^= x >> 4
    x ^= x >> 2
    x ^= x >> 1
    return x & 1


def encode(n: u8) -> u8:
    code: u8 = (n & 1) << 2 | (n & 14) << 3
    code |= parity(code & 0x55)
    code |= parity(code & 0x66) << 1
    code |= parity(code & 0x78) << 3
    return code


def decode(code: u8) -> u8:
    s: u8 = parity(code & 0x55) | parity(code & 0x66) << 1 | parity(code & 0x78) << 2
    if s != 0:
        code ^= 1 << (s - 1)
    return (code >> 2 & 1) | (code >> 3 & 14)


def popcount(x: u8) -> u8:
    n: u8 = 0
    while x:
        n += x & 1
        x >>= 1
    return n


def main() -> None:
    start()
    for _ in range(100):
        code: u8 = encode(get() & 15)
        put(code)
        put(decode(code ^ (1 << (get() & 7))))
        put(popcount(code))
    done()


main()
