class Event:
    def __init__(self, time, name):
        self.time, self.name = time, name


queue = []
for _ in range(int(input())):
    time = int(input())
    at = 0
    while at < len(queue) and queue[at][0] <= time:
        at += 1
    queue.insert(at, (time, "odd" if time % 2 else "even"))
while queue:
    time, name = queue.pop(0)
    print(Event(time, name).name, time)
