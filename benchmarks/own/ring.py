"""A ring buffer between a bursty producer and a consumer that frames bytes for SLIP."""

from picpy import u8
from benchio import start, get, put, done

SIZE = 12
END = 0xC0
ESCAPE = 0xDB

ring = bytearray(SIZE)
head: u8 = 0
tail: u8 = 0
count: u8 = 0


def push(byte: u8) -> bool:
    global head, count
    if count == SIZE:
        return False
    ring[head] = byte
    head += 1
    if head == SIZE:
        head = 0
    count += 1
    return True


def pop() -> u8:
    global tail, count
    byte: u8 = ring[tail]
    tail = 0 if tail == SIZE - 1 else tail + 1
    count -= 1
    return byte


def main() -> None:
    start()
    dropped: u8 = 0
    for _ in range(24):
        plan: u8 = get()
        for _ in range(plan & 7):
            if not push(get() & 0xDB | 0xC0):
                dropped += 1
        wanted: u8 = plan >> 5
        while wanted and count:
            wanted -= 1
            byte: u8 = pop()
            if byte == END or byte == ESCAPE:
                put(ESCAPE)
                byte = 0xDC if byte == END else 0xDD
            put(byte)
        put(END)
    put(dropped)
    done()


main()
