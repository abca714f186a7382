# Sine and cosine by shifts and adds. Angles are tenths of a degree.
ATAN = [11520, 6801, 3593, 1824, 916, 458, 229, 115, 57, 29, 14, 7]  # 1/256 degree
GAIN = 9949


def sincos(tenths):
    angle = tenths * 256 // 10
    x, y = GAIN, 0
    for i, step in enumerate(ATAN):
        if angle >= 0:
            x, y = x - (y >> i), y + (x >> i)
            angle -= step
        else:
            x, y = x + (y >> i), y - (x >> i)
            angle += step
    return y, x


for _ in range(int(input())):
    a = int(input())
    s, c = sincos(a)
    print(f"{a:5d} {s * 1000 >> 14:+5d} {c * 1000 >> 14:+5d}")
