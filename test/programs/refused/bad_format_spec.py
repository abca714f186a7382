print(f"{int(input()):5q}")  # refused: format
