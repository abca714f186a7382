"""The methods of integers."""

import numbers


def bit_length(self: int) -> int:
    return numbers.bit_length(+self)
