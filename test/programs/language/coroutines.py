def averager():
    total = count = 0
    average = None
    while True:
        value = yield average
        if value < 0:
            return count
        total += value
        count += 1
        average = total // count


def twice():
    for _ in range(2):
        count = yield from averager()
        print("after", count)


def task(name, period):
    for tick in range(6):
        if tick % period == 0:
            print(name, tick, end="; ")
        yield


job = twice()
next(job)
for _ in range(4):
    print(job.send(int(input())))
tasks = [task("a", 2), task("b", 3)]
while tasks:
    for each in tasks:
        try:
            next(each)
        except StopIteration:
            tasks.clear()
print()
