print("total: " + int(input()))  # refused: str
