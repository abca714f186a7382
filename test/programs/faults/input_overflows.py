for _ in range(2):
    print(int(input()))  # raises OverflowError
