a = int(input())
b = int(input())
rows = []
def put(r): rows.append(r)
def mk(v): put([v, v])
if a:
    mk(a)
    mk(b)
print(rows)

class Box:
    items = []
def fill(v):
    def put(): Box.items.append(lambda: v)
    put()
if a:
    fill(a)
    fill(b)
print([f() for f in Box.items])
