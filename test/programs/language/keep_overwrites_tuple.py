b = bytearray([int(input()), 0])
cur = ""
for i in range(b[0]):
    b[1] += 1
    prev, cur = cur, b.hex()
    print(prev, cur)
