words = []
longest = previous = ""
while word := input():
    words.append(word)
    if len(word) > len(longest):
        longest = word
    print(previous, word, word < previous)
    previous = word
print(words, longest, "-".join(words))
