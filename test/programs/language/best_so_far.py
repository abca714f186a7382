a = int(input())
b = int(input())
best = [0, 0]
for i in range(a + 3):
    cur = [i * 3 % 5, i]
    if cur[0] > best[0]:
        best = cur
    cur[1] += 10
    print(best)

def counter():
    n = 0
    def inc():
        nonlocal n
        n += 1
        return n
    return inc
old = counter()
for i in range(a + 1):
    new = counter()
    new()
    print(old(), new(), old is new)
    if i != 1: old = new
