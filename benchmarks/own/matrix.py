"""Multiply 3 by 3 matrices of bytes."""

from picpy import u16
from benchio import start, get, put, done


def put16(value: u16) -> None:
    put(value & 0xFF)
    put(value >> 8)


N = 3
a = bytearray(N * N)
b = bytearray(N * N)
c: list[u16] = [0] * (N * N)


def product() -> None:
    for i in range(N):
        for j in range(N):
            total: u16 = 0
            for k in range(N):
                total += a[i * N + k] * b[k * N + j]
            c[i * N + j] = total


def main() -> None:
    start()
    for _ in range(8):
        for i in range(N * N):
            a[i] = get() >> 1
            b[i] = get() >> 1
        product()
        for v in c:
            put16(v)
    done()


main()
