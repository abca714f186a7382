class Node:
    def __init__(self):
        self.v = 0
nodes = []
while int(input()):
    nodes.append(Node())  # refused: needs a heap
    nodes[0].v += 1
