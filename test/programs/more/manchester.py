from picpy import u8, u16


def encode(byte: u8) -> u16:
    out: u16 = 0
    for n in range(8):
        out[2 * n] = byte[n]
        out[2 * n + 1] = not byte[n]
    return out


def decode(word: u16) -> tuple[u8, bool]:
    byte: u8 = 0
    ok: bool = True
    for n in range(7, -1, -1):
        pair = word >> 2 * n & 3
        ok = ok and pair in (1, 2)
        byte = byte << 1 | pair & 1
    return byte, ok


for _ in range(int(input())):
    word = encode(int(input()))
    value, ok = decode(word)
    print(f"{word:016b}", value, ok)
value, ok = decode(word ^ 1 << int(input()))
print(value, ok)
