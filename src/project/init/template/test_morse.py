"""`picpy test` runs these in the simulator, and `picpy test --port P` on the chip."""

from morse import is_dash


def test_zero_is_all_dashes():
    for position in range(5):
        assert is_dash(0, position)


def test_seven_is_two_dashes_and_then_dots():
    assert is_dash(7, 0) and is_dash(7, 1)
    assert not is_dash(7, 2)
