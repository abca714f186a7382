def isqrt(n):
    root = 0
    bit = 1 << 30
    while bit > n:
        bit >>= 2
    while bit:
        if n >= root + bit:
            n -= root + bit
            root = (root >> 1) + bit
        else:
            root >>= 1
        bit >>= 2
    return root


def newton(n):
    if n < 2:
        return n
    x = n // 2
    while True:
        y = (x + n // x) // 2
        if y >= x:
            return x
        x = y


def cube_root(n):
    lo = 0
    hi = 1290
    while lo < hi:
        mid = lo + hi + 1 >> 1
        if mid ** 3 <= n:
            lo = mid
        else:
            hi = mid - 1
    return lo


for _ in range(int(input())):
    n = int(input())
    print(n, isqrt(n), newton(n), cube_root(n))
