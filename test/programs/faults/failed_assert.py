for _ in range(2):
    level = int(input())
    assert level < 10, "level too high"  # raises AssertionError
    print(level)
