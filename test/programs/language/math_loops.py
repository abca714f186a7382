import math
from math import comb, dist, factorial, fsum, lcm, perm, prod

print(factorial(20), comb(52, 5), perm(5), lcm(), lcm(4, -6, 0), lcm(0, 3), fsum([0.1] * 10), dist((0, 0, 1), (1, 2, 3)))
for _ in range(int(input())):
    n = int(input())
    print(factorial(n), comb(3 * n, 9), perm(n, 3), lcm(n, 18), prod(k + n for k in range(3)), math.isqrt(n))
    print(fsum([1e10, n / 4, -1e10]), dist((n, 0), (n + 3, 4)))
    print(f"{n / 8:.{n}f}|{n / 8:{n + 9}.{n // 4}e}|{n + 0.5:.{n // 2}g}", round(n / 7, ndigits=2))
