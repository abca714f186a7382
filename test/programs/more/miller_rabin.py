def is_prime(n):
    if n < 4:
        return n > 1
    if n & 1 == 0:
        return False
    d, r = n - 1, 0
    while d % 2 == 0:
        d >>= 1
        r += 1
    for a in 2, 3:
        x = pow(a, d, n)
        if x in (1, n - 1):
            continue
        for _ in range(r - 1):
            x = x * x % n
            if x == n - 1:
                break
        else:
            return False
    return True


for _ in range(int(input())):
    n = int(input())
    print(n, "is", "prime" if is_prime(n) else "composite")
