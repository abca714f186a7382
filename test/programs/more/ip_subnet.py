ALL = 0xFFFF_FFFF


def show(address, end="\n"):
    print(address >> 24, address >> 16 & 255, address >> 8 & 255, address & 255, sep=".", end=end)


ip = 0
for _ in range(4):
    ip = (ip << 8 | int(input())) & 0xFFFF_FFFF
for _ in range(int(input())):
    prefix = int(input())
    mask = (ALL << 32 - prefix) & 0xFFFF_FFFF
    show(mask, end=" ")
    show(ip & mask, end=" ")
    show((ip | ~mask) & 0xFFFF_FFFF, " ")
    print(2 ** (32 - prefix) - 2, "hosts")
