n = int(input())
print(n)
print(-n)  # raises OverflowError
