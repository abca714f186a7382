for _ in range(2):
    print(chr(int(input())))  # raises ValueError
