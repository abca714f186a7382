"""The part of pytest that runs on the chip. `picpy test` reads marks and fixtures itself."""

from _intrinsics import refuse

# So that they can be imported. Each use of them is replaced before the file is compiled.
mark = fixture = None


class Skipped(BaseException):
    pass


class XFailed(BaseException):
    pass


class Failed(BaseException):
    pass


def skip(reason: str = "") -> "NoReturn":
    """Ends the test, which counts as skipped."""
    raise Skipped(reason)


def xfail(reason: str = "") -> "NoReturn":
    """Ends the test, which counts as an expected failure."""
    raise XFailed(reason)


def fail(reason: str = "") -> "NoReturn":
    """Ends the test, which counts as failed."""
    raise Failed(reason)


def param(*values: object, id: "str | None" = None, marks: object = ()) -> tuple:
    """One row for parametrize, with a name or marks of its own."""
    return ("#param", values, id, marks)


def _plain_text(pattern: str) -> "tuple[bool, str, bool]":
    """The text that a pattern stands for, and whether it is tied to the start and to the end."""
    text, is_escaped = "", False
    at_start = pattern[:1] == "^"
    at_end = pattern[-1:] == "$" and pattern[-2:] != "\\$"
    for character in pattern[at_start : len(pattern) - at_end]:
        if character in "AbBdDsSwWZnrtx0123456789" if is_escaped else character in "^$*+?{}[]|()":
            refuse("the chip has no regular expressions, so match must be plain text", "^, $, . and \\ may be used")
        if character == "\\" and not is_escaped:
            is_escaped = True
        else:
            text += "\0" if character == "." and not is_escaped else character
            is_escaped = False
    return at_start, text, at_end


def _matches(pattern: str, message: str) -> bool:
    at_start, text, at_end = _plain_text(pattern)
    last = len(message) - len(text)
    for start in range(last + 1):
        if (start == 0 or not at_start) and (start == last or not at_end):
            for offset in range(len(text)):
                if text[offset] != "\0" and text[offset] != message[start + offset]:
                    break
            else:
                return True
    return False


class raises:
    """A `with` block that must raise this exception, whose text must hold `match`. It is then in `value`."""

    def __init__(self, expected: "type | tuple[type, ...]", *, match: "str | None" = None) -> None:
        self._expected = expected
        self._match = match

    def __enter__(self) -> "raises":
        return self

    def __exit__(self, kind: "type | None", exception: "BaseException | None", _: object) -> bool:
        if exception is None:
            raise Failed(f"DID NOT RAISE {self._expected}")
        if not isinstance(exception, self._expected):
            return False
        self.type = kind
        self.value = exception
        if self._match is not None:
            self.match(self._match)
        return True

    def match(self, pattern: str) -> bool:
        if not _matches(pattern, str(self.value)):
            raise AssertionError(f"the pattern {pattern!r} does not match {str(self.value)!r}")
        return True


class approx:
    """Equals a number, or a list or tuple of them, that is near enough: within a millionth by default."""

    def __init__(self, expected: object, rel: "float | None" = None, abs: "float | None" = None) -> None:
        self._expected = expected
        self._relative = rel if rel is not None else 1e-6 if abs is None else 0
        self._absolute = 1e-12 if abs is None else abs

    def _is_near(self, actual: float, expected: float) -> bool:
        return actual == expected or abs(actual - expected) <= max(self._relative * abs(expected), self._absolute)

    def __eq__(self, actual: object) -> bool:
        expected = self._expected
        if not isinstance(expected, (list, tuple)):
            return self._is_near(actual, expected)
        return len(actual) == len(expected) and all(self._is_near(a, e) for a, e in zip(actual, expected))

    def __ne__(self, actual: object) -> bool:
        return not self == actual

    def __repr__(self) -> str:
        return f"approx({self._expected!r})"
