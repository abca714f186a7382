from picpy import i24, i32, i64, u32

GRAMS_PER_COUNT_Q24: u32 = 39_945


def read() -> i24:
    return int(input())


tare: i32 = read()
total: i64 = 0
for _ in range(int(input())):
    net: i32 = read() - tare
    scaled: i64 = net * GRAMS_PER_COUNT_Q24
    total += scaled
    print(net, scaled, scaled >> 24)
print(f"{total:+,}", total < 0)
