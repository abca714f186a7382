import lib_units

low = -10
high = 40
print("limits loaded at", lib_units.conversions)


def clamp(x):
    return low if x < low else high if x > high else x


def clamp_kelvin(x):
    return lib_units.to_kelvin(clamp(x))
