"""Bytes as hexadecimal text, and checksums."""

from _intrinsics import fail, subroutine

__all__ = ("a2b_hex", "b2a_hex", "crc32", "crc_hqx", "hexlify", "unhexlify")


def hexlify(data: bytes, sep: "str | bytes | None" = None, bytes_per_sep: int = 1) -> bytes:
    """Two hexadecimal digits for each byte."""
    return bytes(ord(digit) for digit in data.hex(sep, bytes_per_sep))


def unhexlify(digits: "str | bytes", /) -> bytes:
    """The reverse of hexlify()."""
    data = bytes.fromhex(digits if isinstance(digits, str) else digits.decode("ascii"))
    if 2 * len(data) != len(digits):
        fail("ValueError", "the text is not pairs of hexadecimal digits")
    return data


@subroutine
def crc32(data: bytes, crc: int = 0, /) -> int:
    """The CRC of Ethernet and ZIP."""
    crc = ~crc & 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0xEDB88320 if crc & 1 else crc >> 1
    return crc ^ 0xFFFFFFFF


@subroutine
def crc_hqx(data: bytes, crc: int, /) -> int:
    """The CRC of XMODEM."""
    crc &= 0xFFFF
    for byte in data:
        crc ^= byte << 8
        for _ in range(8):
            crc = (crc << 1 ^ 0x1021 if crc & 0x8000 else crc << 1) & 0xFFFF
    return crc


b2a_hex, a2b_hex = hexlify, unhexlify
