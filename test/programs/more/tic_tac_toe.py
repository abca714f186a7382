LINES = (0o007, 0o070, 0o700, 0o111, 0o222, 0o444, 0o421, 0o124)
marks = [0, 0]


def has_won(cells):
    for line in LINES:
        if cells & line == line:
            return True
    return False


player = 0
while marks[0] | marks[1] != 0o777:
    cell = 1 << int(input())
    if (marks[0] | marks[1]) & cell:
        print("taken")
        continue
    marks[player] |= cell
    if has_won(marks[player]):
        print("XO"[player], "wins")
        break
    player ^= 1
else:
    print("a draw")
for n in range(9):
    print("X" if marks[0] >> n & 1 else "O" if marks[1] >> n & 1 else ".", end=" \n"[n % 3 == 2])
