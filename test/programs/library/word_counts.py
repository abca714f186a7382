from typing import Annotated

counts: Annotated[dict[str, int], 5] = {}
while line := input():
    for word in line.split():
        counts[word] = counts.get(word, 0) + 1
del counts["dog"]
print(counts, counts.pop("a"), counts.setdefault("the", 0))
try:
    for word in counts:
        counts["new"] = 0
except RuntimeError as error:
    print(error)
