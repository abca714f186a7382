print(max(1, 2)  # refused: never closed
print(3)
