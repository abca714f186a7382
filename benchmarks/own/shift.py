"""Bit-banged serial output: 12-bit words to a DAC, then bytes with even parity, low bit first."""

from picpy import u8, u16
from benchio import start, get, put, done

DATA = 0x01
CLOCK = 0x02
SELECT = 0x04


def write_dac(word: u16) -> None:
    mask: u16 = 0x800
    while mask:
        pins: u8 = DATA if word & mask else 0
        put(pins)
        put(pins | CLOCK)
        mask >>= 1
    put(SELECT)


def write_serial(byte: u8) -> None:
    parity: u8 = 0
    put(SELECT)
    for _ in range(8):
        bit: u8 = byte & 1
        put(SELECT | bit)
        parity ^= bit
        byte >>= 1
    put(SELECT | parity)
    put(SELECT | DATA)


def main() -> None:
    start()
    for _ in range(8):
        high: u8 = get()
        write_dac(high << 4 | get() >> 4)
        write_serial(high)
    done()


main()
