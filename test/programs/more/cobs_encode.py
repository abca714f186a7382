"""Consistent overhead byte stuffing, there and back."""
SIZE = 10
packet = bytearray(SIZE)
wire = bytearray(SIZE + 1)
back = bytearray(SIZE)


def encode(src, dst):
    code_at, out, code = 0, 1, 1
    for b in src:
        if b:
            dst[out] = b
            code += 1
        else:
            dst[code_at] = code
            code_at, code = out, 1
        out += 1
    dst[code_at] = code


def decode(src, dst):
    left = src[0]
    for i in range(1, len(src)):
        left -= 1
        if left == 0:
            left = src[i]
            dst[i - 1] = 0
        else:
            dst[i - 1] = src[i]


def dump(title, data):
    print(title, end=":")
    for b in data:
        print(f" {b:02x}", end="")
    print()


for i in range(SIZE):
    packet[i] = int(input())
encode(packet, wire)
decode(wire, back)
dump("packet", packet)
dump("wire", wire)
dump("back", back)
print(0 in packet, 0 not in wire)
