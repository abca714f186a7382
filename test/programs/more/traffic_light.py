state = "green"
timer = 0
requested = False


def enter(name, ticks):
    global state, timer
    state = name
    timer = ticks


for t in range(int(input())):
    requested |= int(input()) != 0
    if timer > 0:
        timer -= 1
    elif state == "green":
        if requested:
            enter("amber", 1)
    elif state == "amber":
        enter("red", 2)
        requested = False
    else:
        enter("green", ticks=3)
    print(t, state, requested, "WALK" if state == "red" else "wait")
