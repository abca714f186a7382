n = int(input())
if n > 3  # refused: ':'
    print(n)
