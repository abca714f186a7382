n = int(input())
while True:
    print(1 << n)  # raises ValueError
    n -= 1
