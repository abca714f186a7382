print(eval(input()))  # refused: eval|input
