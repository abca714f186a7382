print(256 >> int(input()) & 0)  # raises ValueError
