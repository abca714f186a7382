def bit(x, n):
    return (x >> n) & 1


def encode(d):
    word = bit(d, 0) << 3 | bit(d, 1) << 5 | bit(d, 2) << 6 | bit(d, 3) << 7
    s = syndrome(word)
    return word | bit(s, 0) << 1 | bit(s, 1) << 2 | bit(s, 2) << 4


def syndrome(word):
    s = 0
    for position in range(1, 8):
        if word & (1 << position):
            s ^= position
    return s


def decode(word):
    wrong = syndrome(word)
    if wrong:
        word ^= 1 << wrong
    return bit(word, 3) | word >> 4 & 0b1110, wrong


for _ in range(int(input())):
    sent = encode(int(input()))
    data, fixed = decode(sent ^ 1 << int(input()))
    print(f"{sent:08b} -> {data:2} fixed bit {fixed or 0}")
