for _ in range(2):
    items = []
    for _ in range(int(input())):
        items.append(int(input()) & 255)
    print(*items)
    print(*items, "end", *reversed(items), sep="-")
    print([0, *items, 9], (*items, *"ab"), *(hex(item) for item in items))
    print(*items, items.append(1), *range(len(items)))
