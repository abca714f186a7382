print(len(int(input())))  # refused: len
