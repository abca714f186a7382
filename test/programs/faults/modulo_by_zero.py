def wrap(value, size):
    return value % size  # raises ZeroDivisionError


print("before")
print("never", wrap(int(input()), int(input())))
