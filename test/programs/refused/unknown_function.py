def main():
    blink(int(input()))  # refused: blink


main()
