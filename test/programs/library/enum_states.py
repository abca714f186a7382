from enum import Enum, IntFlag, auto


class State(Enum):
    IDLE = auto()
    BUSY = auto()


class Error(IntFlag):
    PARITY = 1
    FRAMING = 2
    OVERRUN = 4


state = State(int(input()))
errors = Error(int(input()) & 7)
print(state, state.value, state is State.IDLE, repr(errors), errors & ~Error.PARITY, Error.FRAMING in errors)
