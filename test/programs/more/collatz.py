longest = best = 0
n = int(input())
while n != 0:
    start = peak = n
    steps = 0
    while n != 1:
        n = 3 * n + 1 if n % 2 else n // 2
        peak = max(peak, n)
        steps += 1
    print(f"{start:>4} takes {steps:>3} steps and peaks at {peak:,}")
    if steps > longest:
        longest, best = steps, start
    n = int(input())
print("longest:", best)
