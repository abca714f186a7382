class A: addr=1
class B: addr=3
def send(c,i): print(c.k+i)
def poll(i):
    class C: k=dev.addr
    send(C,i)
n=int(input())
dev=A
poll(n)
dev=B
poll(n)
