for _ in range(2):
    print("0123456789abcdef"[int(input())])  # raises IndexError
