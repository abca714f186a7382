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

/** CRC-32's polynomial, lowest power in the highest bit. */
export const POLYNOMIAL_32 = 0xedb88320;

/** CRC-32/JAMCRC, which is zip's without the final inversion. It gives 0 for bytes that end in their own CRC. */
export function crc32(bytes: Iterable<number>): number {
  let value = ~0;
  for (const byte of bytes) {
    value ^= byte;
    for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? POLYNOMIAL_32 : 0);
  }
  return value >>> 0;
}
