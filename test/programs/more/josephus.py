def survivor(n, k):
    standing = bytearray(48)
    for i in range(n):
        standing[i] = 1
    at = -1
    for _ in range(n):
        counted = 0
        while counted < k:
            at = (at + 1) % n
            counted += standing[at]
        standing[at] = 0
    return at


def by_formula(n, k):
    r = 0
    for size in range(2, n + 1):
        r = (r + k) % size
    return r


for _ in range(int(input())):
    n = int(input()); k = int(input())
    print(n, k, survivor(n, k), by_formula(k=k, n=n))
