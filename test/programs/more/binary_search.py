PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67, 71, 73, 79, 83, 89, 97)


def find(table, wanted):
    lo, hi = 0, len(table) - 1
    steps = 0
    while lo <= hi:
        steps += 1
        mid = (lo + hi) // 2
        if table[mid] == wanted:
            break
        elif table[mid] < wanted:
            lo = mid + 1
        else:
            hi = mid - 1
    else:
        return -1, steps
    return mid, steps


n = int(input())
while n:
    n -= 1
    x = int(input())
    where, steps = find(PRIMES, x)
    print(x, where, steps, x in PRIMES, sep="\t")
