from picpy import u16

SIZE = 44
remainders: list[u16] = [2] * SIZE
held = -1
nines = 0

for _ in range(int(input())):
    carry = 0
    for i in range(SIZE, 0, -1):
        carry, remainders[i - 1] = divmod(10 * remainders[i - 1] + carry * i, 2 * i - 1)
    digit, remainders[0] = divmod(carry, 10)
    if digit == 9:
        nines += 1
        continue
    if held >= 0:
        print(held + digit // 10, end="")
    while nines:
        print(0 if digit == 10 else 9, end="")
        nines -= 1
    held = digit % 10
print(held)
