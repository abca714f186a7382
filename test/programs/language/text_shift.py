w = ["", "", ""]
for i in range(int(input())):
    w = [input(), w[0], w[1]]
    print(w)
