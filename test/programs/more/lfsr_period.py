from picpy import u8, u16


def period(taps: u8, seed: u8) -> u16:
    state: u8 = seed
    count: u16 = 0
    while True:
        out = state[0]
        state >>= 1
        if out:
            state ^= taps
        count += 1
        if state == seed:
            return count


for _ in range(int(input())):
    taps = int(input())
    n = period(taps, seed=int(input()))
    print(f"{taps:#04x}", n, "maximal" if n == 2**8 - 1 else "short")
