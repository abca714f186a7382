n = int(input())
while True:
    print(n)
    n += 1  # raises OverflowError
    if n < 0 or n > 2147483649:
        break
