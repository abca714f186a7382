print(pow(2, 5, int(input())))  # raises ValueError
