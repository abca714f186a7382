GAINS = (1, 2, 4, 8)
for _ in range(2):
    print(GAINS[int(input())])  # raises IndexError
