samples = bytearray(400)  # refused: RAM
for i in range(400):
    samples[i] = int(input())
print(samples[int(input())])
