frames = []
for i in range(int(input())):
    data = input().encode()
    frames.append(data[1:])  # refused: earlier pass of the loop
print(frames)
