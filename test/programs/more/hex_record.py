DIGITS = "0123456789ABCDEF"
checksum = 0


def emit(byte):
    global checksum
    checksum = (checksum + byte) % 256
    print(DIGITS[byte >> 4], DIGITS[byte & 15], sep="", end="")


address = int(input())
length = int(input())
print(":", end="")
for field in length, address >> 8, address & 0xFF, 0:
    emit(field)
while length > 0:
    emit(int(input()))
    length -= 1
emit(-checksum & 0xFF)
print()
print(checksum == 0)
