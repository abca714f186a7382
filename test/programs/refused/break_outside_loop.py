if int(input()):
    break  # refused: loop
