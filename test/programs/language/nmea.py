import struct


def parse(line):
    if not line.startswith("$") or "*" not in line:
        return None
    body, _, check = line[1:].partition("*")
    total = 0
    for ch in body:
        total ^= ord(ch)
    if total != int(check, 16):
        raise ValueError("checksum %02X" % total)
    return body.split(",")


for _ in range(3):
    try:
        fields = parse(input())
    except ValueError as e:
        print(e)
        continue
    match fields:
        case None:
            print("not a sentence")
        case ["GPGGA", time, lat, *rest]:
            h, m, s = (int(time[i:i + 2]) for i in (0, 2, 4))
            packet = struct.pack(">BBH", h, m, s)
            print(f"{h:02}:{m:02}:{s:02}", float(lat) > 4800, rest, packet.hex())
