samples = [0] * 8
for i, _ in enumerate(samples):
    samples[i] = int(input())


def summary(values):
    mean = sum(values) // len(values)
    squares = 0
    for v in values:
        squares += (v - mean) ** 2
    return min(values), max(values), mean, squares // (len(values) - 1)


low, high, mean, variance = summary(samples)
print(f"{low=} {high=} {mean=} {variance=}")
stats = summary((low, high, mean))
print(stats[2], stats[-1], len(stats), sum(samples, 1000))
rises = 0
for i in range(1, len(samples)):
    rises += samples[i] > samples[i - 1]
print(rises, 7 in samples, mean in samples)
