from picpy import u16

level: u16 = -1  # refused: u16
print(level)
