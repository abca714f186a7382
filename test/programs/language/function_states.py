def idle(x):
    return running if x else idle


def running(x):
    print("run")
    return running if x else stopping


def stopping(x):
    print("stop")
    return idle


state = idle
for _ in range(6):
    state = state(int(input()))
    print(state.__name__, state is idle, state == running)
