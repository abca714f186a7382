errs = []
for i in range(int(input())):
    errs.append(ValueError("x"))
print(errs[0] is errs[1])  # refused: not kept track of
