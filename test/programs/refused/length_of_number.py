print(len(int(input())))  # refused: not a sequence
