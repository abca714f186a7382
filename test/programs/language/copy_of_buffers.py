frames = []
for i in range(int(input())):
    data = bytearray([65 + i, 97])
    frames.append(data)
    copy = frames[:]
print(frames)
