a = int(input())
b = int(input())
def first(s): return s[:len(s) - 1]
class O:
    def __str__(s): return first(f"{b}zzz")
print(O(), first(f"{a}abc"))
print("%s %s" % (O(), first(f"{a}abc")), "{} {}".format(O(), first(f"{a}abc")))
print(first(f"{a}abc"), first(f"{b}xyz"), (O(), first(f"{a}q!")) [1])
