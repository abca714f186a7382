class Node:
    def __init__(self, value):
        self.value = value
        self.link = None

    def __add__(self, other):
        return self.value + other.value


first = Node(int(input()))
second = Node(int(input()))
for _ in range(3):
    print(first + (first.link or first), (first.link or second).value, (first.link and first.link.value))
    first.link = second if int(input()) else None
