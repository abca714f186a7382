"""Fletcher-16 and the Internet checksum of packets in a buffer."""

from picpy import u8, u16, u24
from benchio import start, get, put, done

packet = bytearray(40)


def fletcher(length: u8) -> u16:
    low: u8 = 0
    high: u8 = 0
    for i in range(length):
        low = (low + packet[i]) % 255
        high = (high + low) % 255
    return high << 8 | low


def internet(length: u8) -> u16:
    total: u24 = 0
    for i in range(0, length, 2):
        total += packet[i] << 8 | packet[i + 1]
    while total >> 16:
        total = (total & 0xFFFF) + (total >> 16)
    return ~total & 0xFFFF


def put16(value: u16) -> None:
    put(value & 0xFF)
    put(value >> 8)


def main() -> None:
    start()
    for _ in range(5):
        length: u8 = 26 + (get() & 14)
        for i in range(length):
            packet[i] = get()
        put16(fletcher(length))
        put16(internet(length))
    done()


main()
