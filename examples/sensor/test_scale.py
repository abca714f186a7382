"""Pure logic. These run in the simulator, on a board, and under pytest itself."""

import pytest

from scale import median, to_millivolts, to_tenths


@pytest.mark.parametrize("reading, millivolts", [(0, 0), (1, 5), (512, 2502), (1023, 5000)])
def test_millivolts(reading, millivolts):
    assert to_millivolts(reading) == millivolts


def test_an_offset_may_go_below_zero():
    assert to_tenths(0, -15) == -15


def test_too_hot_is_an_error():
    with pytest.raises(ValueError, match="range"):
        to_tenths(400, 0)


def test_the_median_drops_a_spike():
    assert median(51, 1023, 52) == 52
