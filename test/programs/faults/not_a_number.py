while True:
    print(int(input()))  # raises ValueError
