def gcd(a, b):
    while b:
        a, b = b, a % b
    return abs(a)


def extended(a, b):
    x0, x1, y0, y1 = 1, 0, 0, 1
    while b != 0:
        q = a // b
        a, b = b, a - q * b
        x0, x1 = x1, x0 - q * x1
        y0, y1 = y1, y0 - q * y1
    return a, x0, y0


for _ in range(int(input())):
    a = int(input())
    b = int(input())
    g, x, y = extended(a, b)
    assert a * x + b * y == g
    print(f"{a}*{x} + {b}*{y} = {g}; gcd {gcd(a, b)}, lcm {abs(a * b) // gcd(a, b)}")
