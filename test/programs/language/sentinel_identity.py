class R:
    def __init__(self,v): self.v=v
NONE=R(-1)
log=[]
while len(log)<3:
    log.append(R(int(input())))
cur=NONE
print(cur is NONE, log[1].v)
