a = int(input())
b = int(input())
ws = input().split("l")
for i in range(a):
    ws[0] = input()
    ws[1], ws[2] = ws[0] + "!", ws[1]
print(ws)
