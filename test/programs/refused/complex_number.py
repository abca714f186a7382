print(int(input()) * 2j)  # refused: complex
