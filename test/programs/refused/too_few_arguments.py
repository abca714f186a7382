def area(width, height):
    return width * height


print(area(int(input())))  # refused: height
