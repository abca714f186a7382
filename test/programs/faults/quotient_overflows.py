print(int(input()) // int(input()))  # raises OverflowError
