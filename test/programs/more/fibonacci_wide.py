from picpy import u8, u64

a: u64 = 0
b: u64 = 1
for i in range(1, int(input()) + 1):
    a, b = b, a + b
    if i % 15 == 0:
        print(f"F({i}) = {a:,}")
print(f"{a:X}", a % 1000000007, a >> 40)

factorial: u64 = 1
n: u8 = int(input())
while n > 1:
    factorial *= n
    n -= 1
print(factorial)
