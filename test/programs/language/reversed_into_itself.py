b = [int(input()), 2, 3, 4]
b[:] = reversed(b)
print(b)
b += reversed(b)
print(b)
c = bytearray(b)
c[1:] = reversed(c)
print(c)
