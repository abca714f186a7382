from contextlib import contextmanager, suppress
from functools import partial, reduce, wraps
from itertools import combinations, count, islice


def traced(function):
    @wraps(function)
    def wrapper(*args, **keywords):
        print("call", function.__name__)
        return function(*args, **keywords)

    return wrapper


@traced
def scale(value, by=1):
    return value * by


@contextmanager
def selected(pin):
    print("low", pin)
    try:
        yield pin + 1
    finally:
        print("high", pin)


size = int(input()) & 7
with suppress(ZeroDivisionError), selected(size) as following:
    print(scale.__name__, partial(scale, by=following)(3))
    print(reduce(lambda a, b: a ^ b, islice(count(size), 3)))
    print(1 // (size - 4))
for pair in combinations(range(size), 2):
    print(*pair)
