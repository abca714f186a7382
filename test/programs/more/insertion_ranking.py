TOP = 5
scores = [-1] * TOP
players = bytearray(b"-----")

for turn in range(int(input())):
    score = int(input())
    i = TOP
    while i > 0 and scores[i - 1] < score:
        i -= 1
        if i + 1 < TOP:
            scores[i + 1] = scores[i]
            players[i + 1] = players[i]
    if i < TOP:
        scores[i], players[i] = score, ord("A") + turn

for rank, (who, score) in enumerate(zip(players, scores), start=1):
    print(f"{rank}. {who:c} {score:>4}")
print(scores)
