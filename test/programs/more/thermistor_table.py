TABLE = (
    (100, 1050),
    (200, 720),
    (350, 440),
    (512, 250),
    (700, 50),
    (900, -230),
)


def tenths(adc):
    if adc <= TABLE[0][0]:
        return TABLE[0][1]
    for i in range(1, len(TABLE)):
        x1, y1 = TABLE[i]
        if adc <= x1:
            x0, y0 = TABLE[i - 1]
            return y0 + (y1 - y0) * (adc - x0) // (x1 - x0)
    return TABLE[-1][1]


for _ in range(int(input())):
    t = tenths(int(input()))
    print("-" if t < 0 else "", abs(t) // 10, ".", abs(t) % 10, " °C", sep="")
