def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error)


items = [3, 7]
for _ in range(2):
    attempt(lambda: int(input()))
for _ in range(2):
    attempt(lambda: float(input()))
for _ in range(2):
    n = int(input())
    attempt(lambda: items.index(n))
    attempt(lambda: {7: "seven"}[n])
    attempt(lambda: 14 // n + items[n % 5])
