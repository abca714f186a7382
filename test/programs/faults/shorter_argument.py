def peek(values, i):
    return values[i]  # raises IndexError


long = [1, 2, 3, 4]
short = [5, 6]
i = int(input())
print(peek(long, i))
print(peek(short, i))
