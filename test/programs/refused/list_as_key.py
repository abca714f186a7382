table = {}
table[[int(input())]] = 1  # refused: cannot be a key
