class A:
    def go(self,n): print("a",n)
class B:
    def go(self,n): inner(n+1)
def run(n):
    buf=[n,n*2]
    cur.go(n)
    print(buf[n&1])
a=A();b=B()
def inner(n):
    global cur
    cur=a
    run(n)
n=int(input())
cur=b
inner(n)
cur=b
run(n)
