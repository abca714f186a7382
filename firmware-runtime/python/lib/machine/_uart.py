from _intrinsics import BAUD, append, at_exit, baud_setting, declare, is_discarded, is_known, note, noted, refuse
from _intrinsics import subroutine, uninterrupted
from _intrinsics import is_testing, send, test_code
from picpy import delay_us, u8

import _interrupts

from ._line import line_of
from ._pin import Pin

_USUAL_ROOM = 32
_MOST_ROOM = 64
_POLLS_PER_MS = 10

# The handler moves each byte to this ring, as the chip itself holds only two.
_room = 1 << noted("UART room").bit_length() - 1 if noted("UART room") else _USUAL_ROOM
if noted("UART reads"):
    _ring = bytearray(_room)
    _arrived = 0
    _taken = 0


def _waiting() -> int:
    return u8(_arrived - _taken)


def _receive() -> None:
    global _arrived
    while PIR1[RCIF]:
        byte = RCREG
        if _waiting() < _room:
            _ring[_arrived & _room - 1] = byte
            _arrived = u8(_arrived + 1)
    # An overrun stops the receiver until it is switched off and on.
    if RCSTA[OERR]:
        RCSTA[CREN] = 0
        RCSTA[CREN] = 1


def _on_interrupt() -> None:
    if PIE1[RCIE]:
        _receive()


@subroutine
def _next(timeout_ms: int) -> int:
    """The next byte, or -1 if none comes in time."""
    global _taken
    polls = timeout_ms * _POLLS_PER_MS
    while not _waiting():
        # Inside a callback the handler cannot come.
        if not INTCON[GIE]:
            _receive()
        if polls <= 0:
            return -1
        polls -= 1
        delay_us(1000 // _POLLS_PER_MS)
    byte = _ring[_taken & _room - 1]
    _taken = u8(_taken + 1)
    return byte


@subroutine
def _send(byte: int) -> None:
    if is_testing() and byte >= test_code("NOTE_MARK"):
        # A test's results share the line, so a byte that would start a frame goes in a note.
        send(test_code("NOTE_MARK"))
        send(test_code("HIGH_BYTE"))
        send(byte & 127)
        return send(test_code("NOTE_MARK"))
    while True:
        with uninterrupted():
            if PIR1[TXIF]:
                TXREG = byte
                return


def _flush() -> None:
    while not TXSTA[TRMT]:
        pass


class UART:
    """The serial port on RC6 and RC7, whatever its number. `print` goes there too."""

    def __init__(self, id: int = 0, baudrate: int = BAUD, *args: "int | None", **settings: object) -> None:
        self._timeout = 0
        self._timeout_char = 0
        self.init(baudrate, *args, **settings)

    def init(
        self,
        baudrate: "int | None" = None,
        bits: int = 8,
        parity: "int | None" = None,
        stop: int = 1,
        *,
        tx: "Pin | str" = "RC6",
        rx: "Pin | str" = "RC7",
        timeout: "int | None" = None,
        timeout_char: "int | None" = None,
        rxbuf: "int | None" = None,
        txbuf: "int | None" = None,
    ) -> None:
        if line_of(tx).name != "RC6" or line_of(rx).name != "RC7":
            refuse("the chip's UART cannot be moved to other pins", "it sends on RC6 and receives on RC7")
        if bits != 8 or parity is not None or stop not in (1, 2):
            refuse("the UART has 8 data bits, no parity, and 1 or 2 stop bits", "leave out bits and parity")
        if noted("input()"):
            refuse("the chip has one UART, and input() has it", "read lines with this object's readline()")
        if rxbuf is not None:
            if not is_known(rxbuf):
                refuse("rxbuf must be known at compile time", f"it is from 2 to {_MOST_ROOM}")
            note("UART room", min(max(2 * rxbuf - 1, 2), _MOST_ROOM))
        note("machine.UART")
        at_exit(_flush)
        if timeout is not None:
            self._timeout = timeout
        if baudrate is not None:
            divisor, is_fast = baud_setting(baudrate)
            self._character_ms = 13_000 // baudrate + 1
            _flush()
            SPBRG = divisor
            # A ninth bit that is always 1 is a second stop bit.
            TXSTA = 1 << TXEN | is_fast << BRGH | (1 << TX9 | 1 << TX9D if stop == 2 else 0)
        if timeout_char is not None:
            self._timeout_char = timeout_char
        RCSTA = 1 << SPEN | noted("UART reads") << CREN
        if noted("UART reads"):
            _interrupts.serve(_on_interrupt)
            PIE1[RCIE] = 1

    def deinit(self) -> None:
        _flush()
        RCSTA = 0

    def _byte(self, is_first: bool) -> int:
        note("UART reads")
        if not noted("UART reads"):
            return RCREG
        return _next(self._timeout if is_first else max(self._timeout_char, self._character_ms))

    def _gather(self, most: int, last: int) -> "bytes | None":
        limit = _room if most < 0 else most
        data = bytes(0)
        declare(data, limit if is_known(limit) else _room, None)
        while len(data) < limit:
            byte = self._byte(not data)
            if byte < 0:
                break
            append(data, byte)
            if byte == last:
                break
        return data if data or most == 0 else None

    def any(self) -> int:
        """How many bytes wait to be read."""
        note("UART reads")
        return _waiting() if noted("UART reads") else RCREG

    def read(self, nbytes: int = -1) -> "bytes | None":
        """Gives None if nothing comes within the timeout."""
        return self._gather(nbytes, -1)

    def readline(self, size: int = -1) -> "bytes | None":
        return self._gather(size, ord("\n"))

    def readinto(self, buf: bytearray, nbytes: "int | None" = None) -> "int | None":
        count = 0
        for index in range(len(buf) if nbytes is None else min(nbytes, len(buf))):
            byte = self._byte(index == 0)
            if byte < 0:
                break
            buf[index] = byte
            count = index + 1
        return count or None

    def write(self, buf: "bytes | bytearray | memoryview | str") -> int:
        if not isinstance(buf, str):
            for byte in buf:
                _send(byte)
            return len(buf)
        if is_discarded():
            print(buf, end="")
            return 0
        return self.write(buf.encode())

    def flush(self) -> None:
        _flush()

    def txdone(self) -> bool:
        return TXSTA[TRMT] == 1
