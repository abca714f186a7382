class Countdown:
    def __init__(self, start):
        self.left = start

    def __iter__(self):
        return self

    def __next__(self):
        if self.left <= 0:
            raise StopIteration
        self.left -= 1
        return self.left


class Ring:
    def __init__(self, size):
        self.items = [0] * size
        self.at = 0

    def __len__(self):
        return len(self.items)

    def __getitem__(self, index):
        return self.items[index]

    def __setitem__(self, index, value):
        self.items[index % len(self)] = value

    def __contains__(self, value):
        return any(item == value for item in self.items)


n, m = int(input()), int(input())
ring = Ring(3)
for i, value in enumerate(Countdown(m), 1):
    ring[i] = value
print(list(ring), 2 in ring, sum(Countdown(n)), list(zip(Countdown(n), "abcd")))
first, *rest = Countdown(m)
a, b, c = ring
print(first, rest, a, b, c, max(Countdown(n), key=lambda v: -v))
pairs = zip(range(n), reversed(ring.items))
print(next(pairs), [p for p in pairs], list(map(abs, filter(None, (n, 0, -m)))))
