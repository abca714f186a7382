GAINS = (1, 2, 4)
GAINS[int(input())] = 8  # refused: tuple
