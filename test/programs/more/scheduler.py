PERIODS = [int(input()), int(input()), int(input())]
due = [0, 0, 0]
log = 0


def heartbeat(now):
    print(f"[{now:04}] beat")


def sample(now):
    global log
    log = (log * 3 + now) % 1000


def flush(now):
    print(f"[{now:04}] log={log}")


for now in range(40):
    for task in range(3):
        if now - due[task] < 0:
            continue
        due[task] += PERIODS[task]
        if task == 0:
            heartbeat(now)
        elif task == 1:
            sample(now)
        else:
            flush(now)
print(min(due), max(due))
