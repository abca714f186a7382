class A: addr=1
class B: addr=3
def send(frames,i): print(frames[i][0])
def poll(i): send((bytes([dev.addr,2]),b"zz"),i)
n=int(input())
dev=A
poll(n)
dev=B
poll(n)
