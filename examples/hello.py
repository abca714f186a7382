"""Prints a few lines on the UART. The same file runs under CPython."""


def is_prime(n):
    divisor = 2
    while divisor * divisor <= n:
        if n % divisor == 0:
            return False
        divisor += 1
    return True


print("Hello from the PIC!")

for celsius in range(0, 101, 50):
    print(f"{celsius:3} C is {celsius * 9 // 5 + 32:3} F")

primes = 0
for n in range(2, 100):
    if is_prime(n):
        primes += 1
print(primes, "primes lie below 100")
