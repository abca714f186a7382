MAZE = (
    "..#..."
    ".##.#."
    "....#."
    "#.###."
    "..#..."
    ".##.#."
)
SIDE = 6
UNSEEN = 255
distance = bytearray(SIDE * SIDE)
queue = bytearray(SIDE * SIDE)


def flood(start):
    for i in range(len(distance)):
        distance[i] = UNSEEN
    distance[start] = 0
    queue[0] = start
    head, tail = 0, 1
    while head < tail:
        here = queue[head]
        head += 1
        y, x = divmod(here, SIDE)
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            if not (0 <= x + dx < SIDE and 0 <= y + dy < SIDE):
                continue
            there = here + dy * SIDE + dx
            if MAZE[there] != "#" and distance[there] == UNSEEN:
                distance[there] = distance[here] + 1
                queue[tail] = there
                tail += 1
    return tail


for _ in range(int(input())):
    print(flood(int(input())), distance[0], distance[30], distance[-1])
