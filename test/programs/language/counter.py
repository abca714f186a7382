counts = {}
for word in input().split():
    counts[word] = counts.get(word, 0) + 1
for word, n in counts.items():
    print(word, "*" * n)
text = input()
seen = set()
print("".join(c for c in text if not (c in seen or seen.add(c))))
print({c: text.count(c) for c in "abc"}, text.replace("a", "A").center(15, "."), text[::-1] == text)
