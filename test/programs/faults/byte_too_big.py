data = bytearray(1)
data[0] = int(input())
while True:
    print(data[0])
    data[0] += 2  # raises ValueError
