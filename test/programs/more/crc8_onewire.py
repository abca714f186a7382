from picpy import u8

rom: list[u8] = [0] * 8


def crc8(data: list[u8], length: u8) -> u8:
    crc: u8 = 0
    for i in range(length):
        byte: u8 = data[i]
        for _ in range(8):
            mix = (crc ^ byte) & 0x01
            crc >>= 1
            if mix:
                crc ^= 0x8C
            byte >>= 1
    return crc


for i in range(7):
    rom[i] = int(input())
rom[7] = crc8(rom, 7)
print(f"family {rom[0]:02X}, crc {rom[-1]:02X}, valid {crc8(rom, 8) == 0}")
rom[3] ^= 0x10
print("after a flipped bit:", "valid" if not crc8(rom, 8) else "corrupt")
