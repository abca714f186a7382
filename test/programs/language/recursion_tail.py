def gcd(a, b):
    return a if b == 0 else gcd(b, a % b)


def factorial(n, result=1):
    if n <= 1:
        return result
    return factorial(n - 1, result=result * n)


def fibonacci(n):
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


print(gcd(int(input()), int(input())), factorial(int(input())), fibonacci(12))
