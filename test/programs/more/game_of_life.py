SIZE = 6
rows = bytearray(SIZE)
scratch = bytearray(SIZE)


def alive(r, c):
    return rows[r % SIZE] >> (c % SIZE) & 1


def step():
    for r in range(SIZE):
        bits = 0
        for c in range(SIZE):
            n = -alive(r, c)
            for dr in (-1, 0, 1):
                for dc in (-1, 0, 1):
                    n += alive(r + dr, c + dc)
            if n == 3 or n == 2 and alive(r, c):
                bits |= 1 << c
        scratch[r] = bits
    for r, bits in enumerate(scratch):
        rows[r] = bits


for r in range(SIZE):
    rows[r] = int(input())
for generation in range(int(input())):
    step()
    for bits in rows:
        print(f"{bits:06b}", end=" ")
    print(generation)
