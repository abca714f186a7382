def frame(kind, payload):
    packet = bytearray([0x7E, kind, len(payload)])
    packet.extend(payload)
    packet.append(sum(packet[1:]) & 0xFF)
    return packet


def checksum(view):
    total = 0
    for byte in view:
        total ^= byte
    return total


payload = bytes(int(input()) for _ in range(int(input())))
packet = frame(1, payload)
cut = int(input())
view = memoryview(packet)
view[cut] = 9
print(packet, checksum(view[cut:]), packet[cut:-1], payload + b"!", packet[::-1][:2], b"hello"[cut:])
del view
packet[1:3] = b"abc"
print(bytes(packet), packet.pop(), len(packet))
