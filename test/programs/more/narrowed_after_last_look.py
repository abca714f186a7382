s0 = (int(input()) & 3) - 2
s1 = 0
for i in range(100):
    s1 += s0 >> 6
s2 = 0
for i in range(100):
    s2 += s1 >> 6
s3 = 0
for i in range(100):
    s3 += s2 >> 6
s4 = 0
for i in range(100):
    s4 += s3 >> 6
s5 = 0
for i in range(100):
    s5 += s4 >> 6
s6 = 0
for i in range(100):
    s6 += s5 >> 6
s7 = 0
for i in range(100):
    s7 += s6 >> 6
s8 = 0
for i in range(100):
    s8 += s7 >> 6
s9 = 0
for i in range(100):
    s9 += s8 >> 6
s10 = 0
for i in range(100):
    s10 += s9 >> 6
s11 = 0
for i in range(100):
    s11 += s10 >> 6
s12 = 0
for i in range(100):
    s12 += s11 >> 6
s13 = 0
for i in range(100):
    s13 += s12 >> 6
print(s13)
