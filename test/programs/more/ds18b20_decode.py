def signed16(high, low):
    raw = high << 8 | low
    if raw & 0x8000:
        raw -= 1 << 16
    return raw


for _ in range(int(input())):
    raw = signed16(int(input()), int(input()))
    sign = "-" if raw < 0 else "+"
    size = abs(raw)
    fahrenheit = raw * 9 // 8 + 320
    print(f"{sign}{size >> 4}.{(size & 15) * 625:04}°C = {fahrenheit} tenths of °F")
