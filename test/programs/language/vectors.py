# Value objects that are made afresh on every pass.
class Vector:
    def __init__(self, x, y):
        self.x = x
        self.y = y

    def __add__(self, other):
        return Vector(self.x + other.x, self.y + other.y)

    def __mul__(self, k):
        return Vector(self.x * k, self.y * k)

    __rmul__ = __mul__

    def __neg__(self):
        return Vector(-self.x, -self.y)

    def __eq__(self, other):
        return isinstance(other, Vector) and (self.x, self.y) == (other.x, other.y)

    def __bool__(self):
        return bool(self.x or self.y)

    def __repr__(self):
        return f"Vector({self.x}, {self.y})"


speed = Vector(int(input()), int(input()))
place = before = Vector(0, 0)
for step in range(int(input())):
    before = place
    place = place + 2 * speed
    if step == 2:
        speed = -speed
    print(before, place, place == before, bool(place))
print([place, speed])
