for i in range(3):
    print(i)
  print("done")  # refused: indent
