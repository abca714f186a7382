from picpy import u8

MASK = 3
buffer = bytearray(MASK + 1)
head: u8 = 254
tail: u8 = 254


def used() -> u8:
    return head - tail


def put(byte: u8) -> bool:
    global head
    if used() > MASK:
        return False
    buffer[head & MASK] = byte
    head += 1
    return True


def get() -> int:
    global tail
    if head == tail:
        return -1
    byte = buffer[tail & MASK]
    tail += 1
    return byte


for _ in range(int(input())):
    command = int(input())
    if command < 0:
        print("get", get(), used())
    else:
        print("put", put(command), used())
print(head, tail)
