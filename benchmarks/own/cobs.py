"""Frame packets so that they hold no zero byte."""

from picpy import u8
from benchio import start, get, put, done

frame = bytearray(34)


def main() -> None:
    start()
    for _ in range(6):
        code_at: u8 = 0
        n: u8 = 1
        code: u8 = 1
        for _ in range(32):
            b: u8 = get() & 7
            if b == 0:
                frame[code_at] = code
                code_at = n
                code = 1
            else:
                frame[n] = b
                code += 1
            n += 1
        frame[code_at] = code
        for i in range(n):
            put(frame[i])
    done()


main()
