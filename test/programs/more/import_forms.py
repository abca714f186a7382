import lib_units as units, lib_limits
from lib_units import *
from lib_limits import (
    clamp as limit,
    high,
)

lib_limits.high = int(input())  # the module's own variable; our `high` keeps its value


def report(c):
    from lib_limits import clamp_kelvin

    print(c, to_fahrenheit(c), to_kelvin(c), limit(c), clamp_kelvin(c))


for _ in range(int(input())):
    report(int(input()))
units.conversions += 100
print(units.conversions, high, lib_limits.high, ZERO_C, units.__name__)
