from picpy import u8

level: u8 = 256  # refused: u8
print(level)
