IDLE = 0
UP = 1
DOWN = -1
calls = [False] * 8
floor = 2
direction = IDLE


def wanted(start, stop, step):
    for f in range(start, stop, step):
        if calls[f]:
            return True
    return False


for _ in range(int(input())):
    calls[int(input())] = True
print(calls[0], calls[2], sum(calls))
while True:
    if calls[floor]:
        calls[floor] = False
        print("stop at", floor)
    above, below = wanted(floor + 1, len(calls), 1), wanted(floor - 1, -1, -1)
    if not (above or below):
        break
    if direction != DOWN and above or not below:
        direction = UP
    else:
        direction = DOWN
    floor += direction
print("idle at", floor, "going", direction)
