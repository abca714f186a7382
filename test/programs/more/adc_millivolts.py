# Ten-bit readings as volts, with no floats.
VREF_MV = 5000


def to_millivolts(counts):
    return (counts * VREF_MV + 511) // 1023


for channel in range(int(input())):
    mv = to_millivolts(int(input()))
    volts, rest = divmod(mv, 1000)
    print(f"AN{channel}: {volts}.{rest:03d} V", "#" if mv > 2500 else ".")
