scores = [(int(input()) & 15, name) for name in ("ann", "bo", "cy", "di", "ed")]
scores.sort(key=lambda pair: pair[0], reverse=True)
print(scores)
points = sorted(score for score, _ in scores)
points.remove(3)
del points[0]
print(points, points.index(9, 1))
