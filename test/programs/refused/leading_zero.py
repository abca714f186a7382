minutes = 08  # refused: zero
