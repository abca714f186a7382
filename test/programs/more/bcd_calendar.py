"""A real-time clock chip keeps its registers in BCD."""


def to_bcd(n):
    return (n // 10) << 4 | n % 10


def from_bcd(b):
    return (b >> 4) * 10 + (b & 0x0F)


DAYS = (31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31)
HOUR, MINUTE, SECOND, DAY, MONTH, YEAR = range(6)
regs = bytearray(6)


def bump(field, limit, first=0):
    value = from_bcd(regs[field]) + 1
    carry = value > limit
    regs[field] = to_bcd(first if carry else value)
    return carry


def tick():
    if bump(SECOND, 59) and bump(MINUTE, 59) and bump(HOUR, 23):
        month = from_bcd(regs[MONTH])
        leap = month == 2 and from_bcd(regs[YEAR]) % 4 == 0
        if bump(DAY, DAYS[month - 1] + leap, first=1) and bump(MONTH, 12, first=1):
            bump(YEAR, 99)


for i in range(len(regs)):
    regs[i] = to_bcd(int(input()))
for _ in range(int(input())):
    tick()
    print(f"20{regs[YEAR]:02x}-{regs[MONTH]:02x}-{regs[DAY]:02x} {regs[HOUR]:02x}:{regs[MINUTE]:02x}:{regs[SECOND]:02x}")
