def upd(old, **kw):
    print(old["a"], kw["a"])
    return kw
c = {"a": -1}
for i in range(int(input())):
    c = upd(c, a=i)
