from picpy import u32

KEY = (0xA56BABCD, 0x00000000, 0xFFFFFFFF, 0xABCDEF01)
DELTA = 0x9E3779B9


def mix(v: u32, total: u32, a: u32, b: u32) -> u32:
    return ((v << 4) + a) ^ (v + total) ^ ((v >> 5) + b)


def encrypt(v0: u32, v1: u32) -> tuple[u32, u32]:
    total: u32 = 0
    for _ in range(32):
        total += DELTA
        v0 += mix(v1, total, KEY[0], KEY[1])
        v1 += mix(v0, total, KEY[2], KEY[3])
    return v0, v1


def decrypt(v0: u32, v1: u32) -> tuple[u32, u32]:
    total: u32 = DELTA * 32 & 0xFFFFFFFF
    while total:
        v1 -= mix(v0, total, KEY[2], KEY[3])
        v0 -= mix(v1, total, KEY[0], KEY[1])
        total -= DELTA
    return v0, v1


a, b = encrypt(int(input()), int(input()))
print(f"{a:08x} {b:08x}")
a, b = decrypt(a, b)
print(f"{a:08x} {b:08x}", a, b)
