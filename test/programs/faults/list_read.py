cells = [10, 20, 30]
while True:
    print(cells[int(input())])  # raises IndexError
