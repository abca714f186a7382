def counted(function):
    calls = 0

    def wrapper(*args, **kwargs):
        nonlocal calls
        calls += 1
        print(function.__name__, "call", calls)
        return function(*args, **kwargs)

    return wrapper


def clamped(low, high):
    def decorate(function):
        return lambda *args, **kwargs: max(low, min(high, function(*args, **kwargs)))

    return decorate


COMMANDS = {}


def command(name):
    def register(function):
        COMMANDS[name] = function
        return function

    return register


@command("scale")
@clamped(0, 20)
@counted
def scale(x, by=2):
    return x * by


@command("negate")
def negate(x):
    return -x


for _ in range(3):
    n = int(input())
    print(scale(n), scale(n, by=5), COMMANDS["negate" if n > 3 else "scale"](n))
