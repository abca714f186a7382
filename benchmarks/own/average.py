"""A sixteen-sample moving average of 10-bit readings, and an alarm with hysteresis."""

from picpy import u8, u16
from benchio import start, get, put, done

ALARM_ON = 560
ALARM_OFF = 480

window: list[u16] = [0] * 16
oldest: u8 = 0
total: u16 = 0


def average(sample: u16) -> u16:
    global oldest, total
    total += sample - window[oldest]
    window[oldest] = sample
    oldest = (oldest + 1) & 15
    return (total + 8) >> 4


def main() -> None:
    start()
    alarm = False
    for _ in range(100):
        high: u8 = get() & 3
        mean: u16 = average(high << 8 | get())
        if mean > ALARM_ON:
            alarm = True
        elif mean < ALARM_OFF:
            alarm = False
        put(mean & 0xFF)
        put(mean >> 8 | 0x80 if alarm else mean >> 8)
    done()


main()
