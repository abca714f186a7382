samples = bytearray(int(input()))  # refused: size|length
print(len(samples))
