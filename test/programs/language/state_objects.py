class State:
    def enter(self, m): print("->", type(self).__name__)
    def handle(self, m, ev): return None
class Off(State):
    def handle(self, m, ev):
        if ev == "on": return On()
class On(State):
    def __init__(self): self.ticks = 0
    def handle(self, m, ev):
        if ev == "tick":
            self.ticks += 1
            if self.ticks == 2: return Hot(self.ticks)
        elif ev == "off": return Off()
class Hot(On):
    def __init__(self, t): self.ticks = t
class Machine:
    def __init__(self):
        self.state = Off()
    def send(self, ev):
        new = self.state.handle(self, ev)
        if new is not None:
            self.state = new
            new.enter(self)
m = Machine()
for ev in iter(input, "q"):
    m.send(ev)
print(type(m.state).__name__)
