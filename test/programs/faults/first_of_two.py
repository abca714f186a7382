cells = [1, 2]
i = int(input())
a = cells[i]  # raises IndexError
b = 1 // (i - 5)
print(b, a)
