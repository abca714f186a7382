d={3:1,4:2}
def nxt():
    global k
    k+=5
k=int(input())
if k in d:
    nxt()
    d[k]=1
print(d)
