base = int(input())
for _ in range(2):
    print(base ** int(input()))  # raises OverflowError
