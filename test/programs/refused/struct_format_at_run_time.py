import struct

print(struct.pack(input(), 1))  # refused: known at compile time
