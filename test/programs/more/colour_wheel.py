def hsv_to_rgb(h, s=255, v=255):
    region = h // 43
    rest = (h - region * 43) * 6
    p = (v * (255 - s)) >> 8
    q = (v * (255 - ((s * rest) >> 8))) >> 8
    t = (v * (255 - ((s * (255 - rest)) >> 8))) >> 8
    if region == 0:
        return v, t, p
    if region == 1:
        return q, v, p
    if region == 2:
        return p, v, t
    if region == 3:
        return p, q, v
    if region == 4:
        return t, p, v
    return v, p, q


def rgb565(r, g, b):
    return (r & 0xF8) << 8 | (g & 0xFC) << 3 | b >> 3


for _ in range(int(input())):
    r, g, b = hsv_to_rgb(int(input()))
    print(f"#{r:02X}{g:02X}{b:02X} {rgb565(r, g, b):#06x}")
print(hsv_to_rgb(20, v=int(input())))
