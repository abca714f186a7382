from dataclasses import dataclass
@dataclass(frozen=True)
class M:
    n:int
class Modes:
    OFF=M(0)
def get(x):
    print(x)
    return Modes.OFF if x else None
for _ in range(3):
    print(get(int(input())) is Modes.OFF)
