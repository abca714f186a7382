# What the last pass built from constants is read before it is built again.
count = int(input())
items, members, table = [], set(), {}
for _ in range(count):
    print(count, items, sorted(members), table)
    items = [0, 1]
    items[0] = 5
    items.append(7)
    members = {0, 1}
    table = {}
    table["a"] = 1
print(items, sorted(members), table)
