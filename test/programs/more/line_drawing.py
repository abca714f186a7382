W = 12
H = 6
pixels = bytearray((W * H + 7) // 8)


def plot(x, y):
    n = y * W + x
    pixels[n >> 3] |= 0x80 >> (n & 7)


def sign(x):
    return (x > 0) - (x < 0)


def line(x0, y0, x1, y1):
    dx, dy = abs(x1 - x0), -abs(y1 - y0)
    sx, sy = sign(x1 - x0), sign(y1 - y0)
    error = dx + dy
    while True:
        plot(x0, y0)
        if (x0, y0) == (x1, y1):
            break
        twice = 2 * error
        if twice >= dy:
            error += dy
            x0 += sx
        if twice <= dx:
            error += dx
            y0 += sy


for _ in range(int(input())):
    line(int(input()), int(input()), int(input()), int(input()))
for n in range(W * H):
    print("#" if pixels[n // 8] << n % 8 & 0x80 else ".", end="\n" if n % W == W - 1 else "")
