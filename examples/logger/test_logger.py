import pytest
from machine import I2C

from log import ADDRESS, Log
from record import SIZE, Record, crc16, decode, encode


def test_the_crc_is_ccitt():
    assert crc16(b"123456789") == 0x29B1


@pytest.mark.parametrize("serial, tenths", [(0, 0), (70_000, 215), (1, -400)])
def test_a_record_comes_back(serial, tenths):
    assert decode(encode(Record(serial, tenths))) == (serial, tenths)


def test_erased_bytes_are_no_record():
    assert decode(b"\xff" * SIZE) is None


def test_any_flipped_bit_is_noticed():
    for bit in range(8 * SIZE):
        data = bytearray(encode(Record(7, 215)))
        data[bit // 8] ^= 1 << bit % 8
        assert decode(bytes(data)) is None


@pytest.fixture
def i2c():
    return I2C(0, freq=400_000)


@pytest.fixture
def log(i2c):
    """Four slots, after six samples."""
    log = Log(i2c, slots=4)
    for tenths in range(200, 206):
        log.append(tenths)
    return log


# These would overwrite a real board's log.
@pytest.mark.simulator
def test_the_oldest_records_give_way(log):
    assert [record.tenths for record in log] == [202, 203, 204, 205]


@pytest.mark.simulator
def test_it_carries_on_after_a_restart(i2c, log):
    assert Log(i2c, slots=4).count == 6


def test_a_torn_record_is_left_out(board, i2c, log):
    i2c.writeto_mem(ADDRESS, 3 * SIZE + 4, b"\0\0", addrsize=16)
    board.wait(0.005)
    log.print_csv()
    assert board.output() == "sample,celsius\n2,20.2\n4,20.4\n5,20.5\n"
