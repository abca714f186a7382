import math

GAINS = (0.5, 0.25, 0.125)
SINE = [round(127 * math.sin(2 * math.pi * i / 256)) for i in range(256)]
window = [0.0] * 4


def thermistor(counts):
    ohms = 10_000 * counts / (1023 - counts)
    return 1 / (1 / 298.15 + math.log(ohms / 10_000) / 3950) - 273.15


def clamp(x, low=-1, high=1.0):
    return max(low, min(x, high))


level = 0
for i in range(int(input())):
    counts = int(input())
    celsius = thermistor(counts)
    level += GAINS[i % 3] * (celsius - level)
    window[i % 4] = celsius
    print(f"{celsius:7.2f} {level:+.1f}", round(celsius, 1), round(celsius), SINE[counts & 255], counts / 8)
    print("%.2f" % (sum(window) / len(window)), round(clamp(celsius / 30), 2), celsius // 5, celsius > counts)

print([round(x, 1) for x in window], f"{max(window):.3e}")
print(f"{math.degrees(math.atan2(window[0], -window[1])):.2f}", math.floor(-level), math.ceil(math.sqrt(counts)))
