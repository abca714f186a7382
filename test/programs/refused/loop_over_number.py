for i in int(input()):  # refused: not a sequence
    print(i)
