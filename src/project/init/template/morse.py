"""Logic that touches no hardware, so it is easy to test."""


def is_dash(digit: int, position: int) -> bool:
    """A digit has five signs: 1 is .---- and 6 is -...."""
    return (position - digit) % 10 < 5
