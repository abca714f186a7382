digits = [0] * 10
for i in range(len(digits)):
    digits[i] = int(input())


def check_digit(number):
    total = 0
    for place, d in enumerate(reversed(number)):
        if place % 2 == 0:
            d *= 2
            if d > 9:
                d -= 9
        total += d
    return -total % 10


def isbn(number):
    total = 0
    for weight, d in zip(range(10, 0, -1), number):
        total += weight * d
    return total % 11


print(check_digit(digits), isbn(digits))
digits[0], digits[-1] = digits[-1], digits[0]
print(check_digit(digits), isbn(digits))
