data = bytearray(8)
data[int(input())] = 1  # raises IndexError
print(data[1])
