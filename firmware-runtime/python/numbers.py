"""Arithmetic that is a loop. Its intermediate values are as wide as they need to be."""


def power_modulo(base: int, exponent: int, modulus: int) -> int:
    result = 1 % modulus
    base %= modulus
    while exponent:
        # One product serves both steps: an odd exponent multiplies, and an even one squares.
        product = (result if exponent & 1 else base) * base % modulus
        if exponent & 1:
            result = product
            exponent ^= 1
        else:
            base = product
            exponent >>= 1
    return result


def bit_length(number: int) -> int:
    rest = abs(number)
    count = 0
    while rest:
        rest >>= 1
        count = (count + 1) & 127
    return count
