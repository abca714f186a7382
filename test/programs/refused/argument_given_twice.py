def wait(ms):
    print(ms)


wait(1, ms=int(input()))  # refused: ms
