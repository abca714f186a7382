data = bytearray(2)
data[1] = int(input())  # raises ValueError
