WORDS = ("kitten", "sitting", "saturday", "sunday", "")
row = bytearray(10)


def distance(a, b):
    for j in range(len(b) + 1):
        row[j] = j
    for i, x in enumerate(a, 1):
        diagonal, row[0] = row[0], i
        for j, y in enumerate(b, 1):
            diagonal, row[j] = row[j], min(row[j] + 1, row[j - 1] + 1, diagonal + (x != y))
    return row[len(b)]


for _ in range(int(input())):
    first = WORDS[int(input())]
    second = WORDS[int(input())]
    print(f"'{first}' to '{second}':", distance(first, second))
