def noisy(value):
    print("making", value)
    return str(value)


first = int(input())
print(" ".join(str(first + step) for step in range(12)))
print("both:", ",".join(noisy(first + step) for step in range(2)))
