# Filters, ramps and batches with no declared types, driven to both ends of the ranges that are proved for them.
total = 0
mean = 0
levels = [0] * 2


class Ramp:
    def __init__(self, rate):
        self.rate = rate
        self.position = 0

    def follow(self, target):
        self.position += max(-self.rate, min(self.rate, target - self.position))


def gcd(a, b):
    shift = 0
    while (a | b) & 1 == 0:
        a >>= 1
        b >>= 1
        shift += 1
    while a & 1 == 0:
        a >>= 1
    while b:
        while b & 1 == 0:
            b >>= 1
        if a > b:
            a, b = b, a
        b -= a
    return a << shift


ramp = Ramp(9)
last = 0
while True:
    x = (int(input()) & 1023) - 512
    if x == 0:
        break
    batch = count = 0
    for turn in range(250):
        total += x - mean
        mean = total >> 4
        levels[turn & 1] += (x - levels[turn & 1]) // 5
        ramp.follow(x)
        batch += x
        count += 1
        if count == 64:
            last = batch
            batch = count = 0
    print(total, mean, levels[0], levels[1], ramp.position, last, gcd(x + 513, 1024))
