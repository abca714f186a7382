"""The methods of `float`."""

import math


def is_integer(self: float) -> bool:
    return math.isfinite(self) and math.fmod(self, 1.0) == 0
