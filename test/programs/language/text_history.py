h = ["", "", ""]
for i in range(int(input())):
    h = h[1:] + [input()]
    print(h)
