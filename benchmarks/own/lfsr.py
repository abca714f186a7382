"""Whiten a message with a 16-bit LFSR, and mix in a 32-bit xorshift generator."""

from picpy import u8, u16, u32
from benchio import start, get, put, done

lfsr: u16 = 0xACE1
noise: u32 = 2463534242


def whitening() -> u8:
    global lfsr
    byte: u8 = 0
    for _ in range(8):
        byte >>= 1
        if lfsr & 1:
            byte |= 0x80
            lfsr = lfsr >> 1 ^ 0xB400
        else:
            lfsr >>= 1
    return byte


def xorshift() -> u8:
    global noise
    noise ^= noise << 13 & 0xFFFFFFFF
    noise ^= noise >> 17
    noise ^= noise << 5 & 0xFFFFFFFF
    return noise >> 24


def main() -> None:
    global lfsr, noise
    start()
    lfsr ^= get()
    noise ^= get()
    for _ in range(64):
        put(get() ^ whitening())
        put(xorshift())
    done()


main()
