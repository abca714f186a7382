from picpy import i16, u16

now: u16 = int(input())
deadline: u16 = now + 1000


def ticks_diff(a: u16, b: u16) -> i16:
    return a - b


def plain_diff(a, b):
    return ((a - b + 0x8000) & 0xFFFF) - 0x8000


uptime = 0
for _ in range(int(input())):
    elapsed = int(input())
    now += elapsed
    uptime += elapsed
    late = ticks_diff(now, deadline)
    assert late == plain_diff(now, deadline)
    print(now, late, now - deadline, late >= 0)
    if late >= 0:
        deadline = now + 1000
minutes, ms = divmod(uptime, 60_000)
print(f"{minutes}:{ms // 1000:02}.{ms % 1000:03}")
