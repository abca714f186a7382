def double(x):
    return 2 * x


print(double(int(input()), 2))  # refused: argument
