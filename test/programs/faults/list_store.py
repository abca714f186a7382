cells = [0] * 4
for i in range(int(input()) + 1):
    print(i)
    cells[i] = i  # raises IndexError
