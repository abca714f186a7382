const POLYNOMIAL = 0x1021;

/** CRC-16/XMODEM. `crc` continues an earlier result. */
export function crc16(bytes: Iterable<number>, crc = 0): number {
  let value = crc;
  for (const byte of bytes) {
    value ^= byte << 8;
    for (let bit = 0; bit < 8; bit++) value = ((value << 1) ^ (value & 0x8000 ? POLYNOMIAL : 0)) & 0xffff;
  }
  return value;
}
