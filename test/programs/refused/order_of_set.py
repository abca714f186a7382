for member in {int(input()), 5}:  # refused: order of this set
    print(member)
