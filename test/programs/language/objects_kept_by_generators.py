a = int(input())
b = int(input())
class Base:
 def __init__(self, v):
  self.v = v
  self.w = b
 def __add__(self, other):
  return type(self)((self.v + other.v) % 20)
 def __bool__(self):
  return self.v % 2 == 0
 def __getitem__(self, i):
  if i > self.v % 3:
   raise IndexError(i)
  return self.w + i
class Child(Base):
 pass
c = 1
o = Base(c)
r = Child(c)
for pass1 in range(b % 2 + 2):
 r, o = (Child(a) or (r + o)), (Child(c) and r)
 def f2(o2, r2):
  os3 = [(r2 if (b in iter(r2)) else r2) for i3 in range(3)]
  o3 = os3[1]
  o3.v += 1
  return (o3 + o3)
 print(f2(Base(2), r).v)
