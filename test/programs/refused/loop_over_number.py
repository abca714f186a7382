for i in int(input()):  # refused: itera
    print(i)
