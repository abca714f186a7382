class Reading:
    def __init__(self, value):
        self.value = value


readings = []
for _ in range(int(input())):
    readings.append(Reading(int(input())))
print([r.value for r in readings])
