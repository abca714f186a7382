count = int(input())
print(cuont)  # refused: cuont
