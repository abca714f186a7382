def pair(x):
    return x, x + 1


a, b, c = pair(int(input()))  # refused: unpack
