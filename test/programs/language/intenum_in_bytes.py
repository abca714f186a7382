from enum import IntEnum
class Cmd(IntEnum):
    PING=3
frame=bytes([int(input()),1])
try:
    print(Cmd.PING in frame)
except Exception:
    print("bad frame")
