"""What a test image is made of, besides its tests. src/wire/tests.ts has the numbers that it sends."""

from _intrinsics import begin_tests, count_line, is_printable, is_simulated, send, subroutine, tell_host
from _intrinsics import test_code, use_uart
from math import _bits
from picpy import delay_us, halt, i32


def _begin_note(kind: int) -> None:
    send(test_code("NOTE_MARK"))
    send(kind)


def _end_note() -> None:
    send(test_code("NOTE_MARK"))


@subroutine
def _send_note(kind: int, byte: int) -> None:
    _begin_note(kind)
    send(byte)
    _end_note()


def choose() -> int:
    """Asks the host which test to run. A bootloader's hello ends the program instead."""
    use_uart()
    _send_note(test_code("READY"), 0)
    while not PIR1[RCIF]:
        pass
    number = RCREG
    if number >= test_code("MOST_TESTS"):
        halt()
    _send_note(test_code("CHOSEN"), number)
    # A test that times itself should not wait for these bytes.
    while not TXSTA[TRMT]:
        pass
    return number


def start() -> None:
    begin_tests()
    if is_simulated():
        _ring(test_code("start"))


@subroutine
def finish(number: int) -> "NoReturn":
    if is_simulated():
        _ring(test_code("finish"))
    INTCON = 0
    _send_note(test_code("PASSED"), number)
    halt()


def _show(kind: int, value: object) -> None:
    text = repr(value) if is_printable(value) else "<" + type(value).__name__ + ">"
    _begin_note(kind)
    print(text, end="")
    _end_note()


@subroutine
def _show_integer(value: int, *, kind: int) -> None:
    _show(kind, value)


def show_left(value: object) -> None:
    _show_integer(value, kind=test_code("LEFT")) if isinstance(value, int) else _show(test_code("LEFT"), value)


def show_right(value: object) -> None:
    _show_integer(value, kind=test_code("RIGHT")) if isinstance(value, int) else _show(test_code("RIGHT"), value)


@subroutine
def name_assertion(number: int) -> None:
    _send_note(test_code("ASSERTION"), number & 127)


def _is_mark(value: object) -> bool:
    return isinstance(value, tuple)


def _unchanged(function: "F") -> "F":
    return function


def decorator(value: object) -> object:
    """A mark has been noted, and leaves its function as it is."""
    return _unchanged if _is_mark(value) else value


def listed(values: "Iterable[T]") -> "Sequence[T]":
    return values if isinstance(values, (list, tuple)) else list(values)


class Request:
    def __init__(self, param: object) -> None:
        self.param = param


@subroutine
def _ring(byte: int) -> int:
    kept = EEDATA
    EEDATA = byte
    EECON2 = test_code("RING")
    answer = EEDATA
    EEDATA = kept
    return answer


@subroutine
def _put_number(tag: int, number: int) -> None:
    _ring(tag)
    bits = number & 0xFFFFFFFF
    for _ in range(4):
        _ring(bits & 255)
        bits >>= 8


@subroutine
def _put_text(text: str) -> None:
    _ring(test_code("TEXT"))
    for character in text:
        _put_number(test_code("INT"), ord(character))
    _ring(test_code("END"))


def _put(value: object) -> None:
    if value is None:
        _ring(test_code("NONE"))
    elif isinstance(value, bool):
        _put_number(test_code("BOOL"), value)
    elif isinstance(value, int):
        _put_number(test_code("INT"), value)
    elif isinstance(value, float):
        _put_number(test_code("FLOAT"), _bits(value))
    elif isinstance(value, str):
        _put_text(value)
    else:
        _ring(test_code("LIST"))
        for item in value:
            _put_number(test_code("INT"), item)
        _ring(test_code("END"))


def _ask(request: str, first: object = None, second: object = None, third: object = None, fourth: object = None) -> None:
    _ring(test_code(request))
    _put(first)
    if second is not None or third is not None:
        _put(second)
    if third is not None:
        _put(third)
    if fourth is not None:
        _put(fourth)
    _ring(test_code("END"))


@subroutine
def _number() -> i32:
    return _ring(0) | _ring(0) << 8 | _ring(0) << 16 | _ring(0) << 24


def _text() -> str:
    text = ""
    for _ in range(_number()):
        text += chr(_ring(0) & 127)
    return text


class Board:
    """The `board` fixture: the world around a simulated chip. `after` is in seconds."""

    def drive(self, pin: str, level: "int | None", after: float = 0) -> None:
        _ask("drive", pin, level, after)

    def voltage(self, pin: str, volts: float, after: float = 0) -> None:
        _ask("voltage", pin, volts, after)

    def level(self, pin: str) -> "int | None":
        _ask("level", pin)
        level = _number()
        return None if level < 0 else level & 1

    def watch(self, pin: str) -> None:
        _ask("watch", pin)

    def edges(self, pin: str, level: "int | None" = None) -> int:
        _ask("edges", pin, level)
        return _number()

    def feed(self, data: "str | bytes") -> None:
        _ask("feed", data)

    def output(self) -> str:
        _flush()
        _ask("output")
        return _text()

    def printed(self, text: str) -> bool:
        _flush()
        _ask("printed", text)
        return _number() != 0

    def wait(self, seconds: float) -> None:
        delay_us(int(seconds * 1_000_000))

    def microseconds(self) -> int:
        _ask("microseconds")
        return _number()

    def set(self, part: str, after: float = 0, **inputs: object) -> None:
        for name, value in inputs.items():
            _ask("set", part, name, value, after)

    def number(self, part: str, name: str) -> int:
        _ask("number", part, name)
        return _number()

    def text(self, part: str, name: str = "text") -> str:
        _ask("text", part, name)
        return _text()


@subroutine
def _flush() -> None:
    while not (PIR1[TXIF] and TXSTA[TRMT]):
        pass
