from collections import namedtuple
from dataclasses import dataclass, field

Point = namedtuple("Point", "x y", defaults=[7])


@dataclass(frozen=True, order=True)
class Event:
    time: int
    name: str = "tick"


@dataclass
class Log:
    limit: int
    events: list = field(default_factory=list)


count = int(input()) & 7
x, y = point = Point(count)
log = Log(limit=y)
for step in range(x):
    log.events.append(Event(step * 5 % 7))
log.events.sort()
print(point, point._replace(y=1) == (3, 1), log)
