items = [int(input()), int(input()), int(input()), int(input())]


def reverse(a, i, j=-1):
    j %= len(a)
    while i < j:
        a[i], a[j] = a[j], a[i]
        i, j = i + 1, j - 1


def advance(a):
    i = len(a) - 2
    while i >= 0 and a[i] >= a[i + 1]:
        i -= 1
    if i < 0:
        return False
    j = -1
    while a[j] <= a[i]:
        j -= 1
    a[i], a[j] = a[j], a[i]
    reverse(a, i + 1)
    return True


reverse(items, 0, 1)
more = True
while more:
    a, b, c, d = items
    print(a, b, c, d, sep="", end=" ")
    more = advance(items)
print()
