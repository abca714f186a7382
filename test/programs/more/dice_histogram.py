seed = int(input())


def random():
    global seed
    seed = (seed * 1103515245 + 12345) & 0x7FFFFFFF
    return seed >> 16


def roll(sides=6):
    return random() % sides + 1


counts = [0] * 13
for _ in range(int(input())):
    counts[roll() + roll()] += 1
for total, n in enumerate(counts):
    if total < 2:
        continue
    print(f"{total:2d} ", end="")
    for _ in range(n):
        print("*", end="")
    print()
print(max(counts), sum(counts), roll(sides=20))
