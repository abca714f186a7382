cells = [10, 20, 30]
cells[0] += 1
print(cells[int(input())])  # raises IndexError
