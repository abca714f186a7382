"""The functions of `math` that loop over a range or a sequence. They are checked as the program's own code is."""

import math


def factorial(n: int, /) -> int:
    if n < 0:
        raise ValueError("factorial() not defined for negative values")
    return prod(range(2, n + 1))


def _check(n: int, k: int) -> None:
    if n < 0:
        raise ValueError("n must be a non-negative integer")
    if k < 0:
        raise ValueError("k must be a non-negative integer")


def perm(n: int, k: "int | None" = None, /) -> int:
    if k is None:
        return factorial(n)
    _check(n, k)
    return 0 if k > n else prod(range(n - k + 1, n + 1))


def comb(n: int, k: int, /) -> int:
    _check(n, k)
    count = int(k <= n)
    for taken in range(1, min(k, n - k) + 1):
        # Dividing first, no step is larger than the result.
        shared = math.gcd(count, taken)
        count = count // shared * ((n - taken + 1) // (taken // shared))
    return count


def lcm(*numbers: int) -> int:
    multiple = 1
    for number in numbers:
        multiple = abs(multiple // math.gcd(multiple, number) * number) if number else 0
    return multiple


def prod(numbers: "Iterable[float]", /, *, start: float = 1) -> float:
    for number in numbers:
        start = start * number
    return start


def fsum(numbers: "Iterable[float]", /) -> float:
    """What each addition rounds away is summed apart."""
    total = lost = 0.0
    for number in numbers:
        larger, smaller = total, float(number)
        if abs(larger) < abs(smaller):
            larger, smaller = smaller, larger
        total = larger + smaller
        lost += larger - total + smaller
    return total + lost if math.isfinite(total) else total


def dist(p: "Sequence[float]", q: "Sequence[float]", /) -> float:
    if len(p) != len(q):
        raise ValueError("both points must have the same number of dimensions")
    return math.hypot(*[a - b for a, b in zip(p, q)])
