from picpy import i8, i16, i24, u8, u16, u24, u32


def as_signed(raw: u8) -> i8:
    return raw


def split(word: u16) -> tuple[u8, u8]:
    return word >> 8, word


x: u8 = int(input())
step = int(input())
print(x + step)
x += step
print(x, x - step, u8(x - step), as_signed(x - step))
small: i8 = int(input())
print(small, -small, i8(small + 1), small * small)
big = int(input())
print(u16(big), i16(big * 7), u24(big * big), i24(big << 7), u32(-big))
high, low = split(big)
print(high, low)
cells: list[i8] = [0, 0, 0]
cells[0] = int(input())
cells[1] = cells[0] * 3
cells[2] -= cells[1]
print(cells[0], cells[1], cells[2], sum(cells))
for x in range(254, 258):
    print(x, end=" ")
print()
