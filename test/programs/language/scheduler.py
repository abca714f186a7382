from contextlib import contextmanager

now = 0


@contextmanager
def timed(label):
    start = now
    try:
        yield label.upper()
    finally:
        print(label, "took", now - start)


def blink(name, period, times):
    for i in range(times):
        print(now, name, "on" if i % 2 == 0 else "off")
        yield period


tasks = [[0, blink("a", 2, 3)], [1, blink("b", int(input()), 2)]]
with timed("run") as title:
    print(title)
    while tasks:
        tasks.sort(key=lambda t: t[0])
        task = tasks[0]
        now = task[0]
        delay = next(task[1], None)
        if delay is None:
            tasks.pop(0)
        else:
            task[0] += delay
