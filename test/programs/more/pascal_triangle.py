rows = int(input())
row = [1] + [0] * 11
for n in range(rows):
    for _ in range(rows - n):
        print(end="  ")
    for k in range(n + 1):
        print(f"{row[k]:^4}", end="")
    print("=", sum(row))
    for k in reversed(range(1, n + 2)):
        row[k] += row[k - 1]
