data = bytearray(12)
for i in range(12):
    data[i] = int(input())

runs = longest = 0
i = 0
while i < len(data):
    j = i + 1
    while j < len(data) and data[j] == data[i]:
        j += 1
    print(f"{j - i}x{data[i]}", end=", " if j < len(data) else "\n")
    runs += 1
    longest = max(longest, j - i)
    i = j
print(f"{runs} runs, longest {longest}, {100 * 2 * runs // len(data)}% of the size")
