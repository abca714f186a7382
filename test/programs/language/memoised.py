def memo(f):
    cache = {}

    def inner(n):
        if n not in cache:
            cache[n] = f(n)
        return cache[n]

    inner.cache = cache
    return inner


@memo
def sq(n):
    print("calc", n)
    return n * n


a, b = int(input()), int(input())
print(sq(a), sq(b), sq(a), len(sq.cache))
