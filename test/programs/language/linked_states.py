# States are objects, and each names the next.
class State:
    count = 0

    def __init__(self, name):
        self.name = name
        self.visits = 0
        self.next = None

    def on(self, event):
        if event == "go":
            return self.next
        return RED if event == "stop" else self

    @classmethod
    def ring(cls, *names):
        states = [cls(name) for name in names]
        for i, state in enumerate(states):
            state.next = states[(i + 1) % len(states)]
        cls.count += len(states)
        return states


RED, GREEN, AMBER = State.ring("red", "green", "amber")
now = RED
while (event := input()) != "end":
    now = now.on(event)
    now.visits += 1
    print(now.name, now.visits, now is RED)
print(State.count)
