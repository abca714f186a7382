for _ in range(int(input())):
    a = int(input())
    b = int(input())
    n = abs(b)
    print(a + b, a - b, a * b, a // b, a % b, a & b, a | b, a ^ b, ~a, -a, +a, a << n, a >> n, b ** n)
    print(a < b, a <= b, a == b, a != b, a >= b, a > b)
    x = a
    x += 3; x *= b; x -= a; x //= 2; x <<= 3; x |= 5; x ^= b; x >>= 1; x %= 1000; x **= 2; x &= ~8
    print(x, -a // b, -(a // b), a - b - 1, 2 ** n ** 2 % 7, a & b == b, not a == b, ~a + 1 == -a)
