class Node:
    def __init__(self, v, nxt):
        self.v, self.next = v, nxt
head = None
for _ in range(int(input())):
    head = Node(int(input()), head)
n = head
while n is not None:
    n.v += 1
    print(n.v, n is head)
    n = n.next
