buffer = bytearray(5)


def encode(n):
    z = n << 1 ^ n >> 31
    length = 0
    while z > 0x7F:
        buffer[length] = z & 0x7F | 0x80
        z >>= 7
        length += 1
    buffer[length] = z
    return length + 1


def decode():
    z = shift = 0
    for byte in buffer:
        z |= (byte & 0x7F) << shift
        shift += 7
        if byte < 0x80:
            break
    return z >> 1 ^ -(z & 1)


for _ in range(int(input())):
    for i in range(encode(int(input()))):
        print(f"{buffer[i]:02x}", end=" ")
    print("=", decode())
