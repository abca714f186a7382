import struct

HEADER = struct.Struct(">Hh")
frame = bytearray(8)
for _ in range(2):
    address, level, offset = int(input()), int(input()), int(input())
    HEADER.pack_into(frame, offset, address, level)
    print(frame.hex(" "), HEADER.unpack_from(frame, offset), struct.unpack("<b?xxI", frame))
    raw = level.to_bytes(2, "little", signed=True)
    print(raw, int.from_bytes(raw, "big"), int.from_bytes(raw, "little", signed=True), address.bit_count())
    try:
        print(struct.pack("<b", level))
    except struct.error:
        print("no room")
