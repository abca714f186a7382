rolls = [0] * 21
count = 0
while True:
    pins = int(input())
    if pins < 0:
        break
    assert 0 <= pins <= 10, "a roll knocks down at most ten pins"
    rolls[count] = pins
    count += 1

score = at = 0
for frame in range(1, 11):
    first, second = rolls[at], rolls[at + 1]
    if first == 10:
        score += 10 + second + rolls[at + 2]
        mark = "X"
        at += 1
    else:
        score += first + second
        mark = "-"
        if first + second == 10:
            score += rolls[at + 2]
            mark = "/"
        at += 2
    print(f"{frame:2} {mark} {score:3}")
