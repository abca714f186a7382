def wait(ms=1):
    print(ms)


wait(seconds=int(input()))  # refused: seconds
