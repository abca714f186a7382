b = int(input()) % 6 - 2
word = input()
s = word
for pass1 in range(b % 2 + 2):
    def g3(s3):
        for i3 in range(2):
            yield s3
    print(list(g3(s)))
    s += str(b % 10)
