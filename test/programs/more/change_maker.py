COINS = (200, 100, 50, 20, 10, 5, 2, 1)

for _ in range(int(input())):
    cents = int(input())
    print(f"€{cents // 100}.{cents % 100:02}:", end="")
    if not cents:
        print(" nothing")
        continue
    for coin in COINS:
        n, cents = divmod(cents, coin)
        if n > 0:
            print(f" {n}×{coin}", end="")
    print()
