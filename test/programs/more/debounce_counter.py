STABLE = 3
pressed = False
agree = 0
presses = 0


def sample(level):
    global pressed, agree, presses
    if bool(level) == pressed:
        agree = 0
        return
    agree += 1
    if agree >= STABLE:
        pressed = not pressed
        agree = 0
        if pressed:
            presses += 1


for t in range(int(input())):
    before = pressed
    sample(int(input()))
    if pressed != before:
        print(t, "down" if pressed else "up")
print(f"{presses} presses, pressed={pressed}")
