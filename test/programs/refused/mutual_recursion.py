def walk(n):
    return step(n) + 1 if n else 0


def step(n):
    return walk(n - 1) * 2  # refused: recurs


print(walk(int(input())))
