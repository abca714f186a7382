WINDOW = 4
ring = [0] * WINDOW
head = total = filled = 0
ema = 0


def push(sample):
    global head, total, filled
    total += sample - ring[head]
    ring[head] = sample
    head = (head + 1) % WINDOW
    filled = min(filled + 1, WINDOW)
    return total // filled


for _ in range(int(input())):
    x = int(input())
    ema += ((x << 4) - ema) >> 2
    print(f"{x:5}{push(x):5}{ema >> 4:5}{max(ring) - min(ring):5}")
assert total == sum(ring)
