def remap(x, in_min, in_max, out_min=1000, out_max=2000):
    return (x - in_min) * (out_max - out_min) // (in_max - in_min) + out_min


def constrain(x, low=0, high=1023):
    return min(max(x, low), high)


def slew(now, target, /, most=250):
    return now + constrain(target - now, high=most, low=-most)


pulse = 1500
for _ in range(int(input())):
    knob = constrain(int(input()))
    pulse = slew(pulse, remap(knob, 0, 1023))
    print(knob, pulse, remap(pulse, 1000, 2000, out_max=-90, out_min=90), sep=" | ")
