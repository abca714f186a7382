for i in range(0, 5, int(input())):  # raises ValueError
    print(i)
