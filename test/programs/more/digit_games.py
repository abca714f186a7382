def digits_of(n):
    count = 1
    while n >= 10:
        n //= 10
        count += 1
    return count


def digital_root(n):
    while n > 9:
        total = 0
        while n:
            n, d = divmod(n, 10)
            total += d
        n = total
    return n


def is_armstrong(n):
    power, rest, total = digits_of(n), n, 0
    while rest > 0:
        total += (rest % 10) ** power
        rest //= 10
    return total == n


def is_palindrome(n):
    width = digits_of(n)
    for i in range(width // 2):
        if n // 10**i % 10 != n // pow(10, width - 1 - i) % 10:
            return False
    return True


for _ in range(int(input())):
    n = int(input())
    print(n, digits_of(n), digital_root(n), is_palindrome(n), n < 100000 and is_armstrong(n))
