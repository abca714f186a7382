REGISTRY = []


def register(item):
    REGISTRY.append(item)


def make(n):
    register([n, n + 1])


make(int(input()))
make(int(input()))
print(REGISTRY)
