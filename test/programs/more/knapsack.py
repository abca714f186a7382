ITEMS = ((12, 4), (2, 2), (1, 2), (1, 1), (4, 10), (7, 9))
best = [0] * 21

capacity = min(int(input()), len(best) - 1)
for weight, value in ITEMS:
    for room in range(capacity, weight - 1, -1):
        best[room] = max(best[room], best[room - weight] + value)
    print(weight, value, best[capacity])
lightest = 0
while best[lightest] < best[capacity]:
    lightest += 1
print("needs", lightest, "of", capacity, ITEMS[lightest % len(ITEMS)][1])
