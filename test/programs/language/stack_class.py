class Stack:
    def __init__(self):
        self._items = []

    def push(self, x):
        self._items.append(x)

    def pop(self):
        if not self:
            raise IndexError("empty")
        return self._items.pop()

    def __len__(self):
        return len(self._items)


PAIRS = {")": "(", "]": "[", "}": "{"}


def balanced(text):
    s = Stack()
    try:
        for c in text:
            if c in PAIRS.values():
                s.push(c)
            elif c in PAIRS and s.pop() != PAIRS[c]:
                return False
    except IndexError:
        return False
    return not s


for _ in range(3):
    line = input()
    print(line, balanced(line))
