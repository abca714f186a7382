class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y


def where(thing):
    match thing:
        case Point(0, 0):
            return "origin"
        case Point(x=0, y=y) | Point(y, 0):
            return f"axis {y}"
        case Point():
            return "plane"
        case [first, *others] if first > 0:
            return f"{first} and {len(others)} more"
        case {"x": x}:
            return f"mapping {x}"
        case int(n) | (n, _):
            return str(n)
        case None:
            return "nothing"


for _ in range(2):
    x, y = int(input()), int(input())
    print(where(Point(x, y)), where([x, y, 3]), where({"x": x}), where((x, y)), where(y if x else None))
