x = int(input())
limit = 3


def shadow(x):
    x += 1
    limit = x * 2
    return limit


def reads_global():
    return x + limit


def fixed_default(n=limit):
    return n


def creates_global(value):
    global late
    late = value


def nothing():
    pass


def sum(a, b):  # hides the built-in
    return a - b


print(shadow(x), x, limit, reads_global())
limit = int(input())
creates_global(limit * 2)
print(reads_global(), fixed_default(), fixed_default(limit), late, nothing(), sum(x, limit))
x = x > 2
print(x, x + 1)
