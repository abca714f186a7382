state = bytearray(256)
key = bytearray(5)
for i in range(len(key)):
    key[i] = int(input())

for i in range(256):
    state[i] = i
j = 0
for i in range(256):
    j = (j + state[i] + key[i % len(key)]) % 256
    state[i], state[j] = state[j], state[i]

i = j = 0
for _ in range(16):
    i = (i + 1) & 255
    j = (j + state[i]) & 255
    state[i], state[j] = state[j], state[i]
    print(f"{state[(state[i] + state[j]) & 255]:02x}", end="")
print()
