x = 1 if int(input()) else None
k = int(input())
def upd():
    global x
    if k:
        x = None
    return [k]
if x == upd()[0]:
    print(x)
