class Signal:
    def __init__(self):
        self._slots = []

    def connect(self, slot):
        self._slots.append(slot)
        return slot

    def emit(self, *args):
        for slot in self._slots:
            slot(*args)


class Thermometer:
    def __init__(self):
        self.changed = Signal()
        self._t = None

    @property
    def t(self):
        return self._t

    @t.setter
    def t(self, value):
        old, self._t = self._t, value
        if old != value:
            self.changed.emit(old, value)


class Alarm:
    def __init__(self, limit, name="alarm"):
        self.limit, self.name, self.active = limit, name, False

    def __call__(self, old, new):
        if (new > self.limit) != self.active:
            self.active = not self.active
            print(self.name, "on" if self.active else "off")

    def log(self, old, new):
        print(f"{self.name}: {old} -> {new}")


th = Thermometer()
a, b = Alarm(30), Alarm(19, name="warm")
for s in (a, b, a.log):
    th.changed.connect(s)


@th.changed.connect
def delta(old, new):
    if old is not None:
        print("delta %+d" % (new - old))


for _ in range(int(input())):
    th.t = int(input())
