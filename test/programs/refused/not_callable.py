n = int(input())
print(n(2))  # refused: call
