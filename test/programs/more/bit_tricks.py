def popcount(x):
    n = 0
    while x:
        x &= x - 1
        n += 1
    return n


def reverse8(b):
    b = (b & 0xF0) >> 4 | (b & 0x0F) << 4
    b = (b & 0xCC) >> 2 | (b & 0x33) << 2
    return (b & 0xAA) >> 1 | (b & 0x55) << 1


def parity(x):
    for shift in (8, 4, 2, 1):
        x ^= x >> shift
    return x & 1


def next_power_of_two(x):
    p = 1
    while p < x:
        p <<= 1
    return p


for _ in range(int(input())):
    v = int(input())
    print(f"{v:016b}", popcount(v), parity(v), f"{reverse8(v & 255):#010b}", v & -v, next_power_of_two(v), v > 0 and not v & (v - 1))
