# A rotary encoder: the table is indexed by the old and new states.
MOVES = (0, 1, -1, 0, -1, 0, 0, 1, 1, 0, 0, -1, 0, -1, 1, 0)
state = position = glitches = 0

for _ in range(int(input())):
    pins = int(input()) & 0b11
    glitches += state ^ pins == 0b11
    position += MOVES[state << 2 | pins]
    state = pins
    print(position, end=" ")
print()
gray = position ^ position >> 1
print(glitches, gray, position // 4, position % 4)
