n = int(input())
column = [-1] * 8
solutions = 0


def safe(row):
    for other in range(row):
        gap = abs(column[other] - column[row])
        if gap == 0 or gap == row - other:
            return False
    return True


row = 0
while row >= 0:
    column[row] += 1
    if column[row] == n:
        column[row] = -1
        row -= 1
    elif safe(row):
        if row < n - 1:
            row += 1
            continue
        solutions += 1
        for r in range(n):
            print(column[r], end=" ")
        print()
print(solutions, "solutions")
