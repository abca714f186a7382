grid = [[0] * 4 for _ in range(3)]
r, c, v = int(input()), int(input()), int(input())
grid[r][c] = v
for row in grid:
    row[0] += 1
grid[0], grid[r] = grid[r], grid[0]
print(grid, [sum(column) for column in zip(*grid)])
old = [v, 0, 0]
for _ in range(c + 1):
    new = [old[(i - 1) % 3] + old[i] for i in range(3)]
    print(old, new)
    old = new
chosen = grid[0] if v > 3 else old
print(chosen, chosen.index(v), chosen.count(0))
