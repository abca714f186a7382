def grown(count):
    text = ""
    for _ in range(count):
        text += chr(int(input()) & 127)
    return text


def backwards(text):
    result = ""
    for character in text:
        result = character + result
    return result


def spaced(text):
    return [ord(text[i]) for i in range(len(text))]


def main():
    count = int(input())
    word = grown(int(input()))
    print(len(word), backwards(word), spaced(f"{count:3d}"), spaced(f"{count:x}!"))
    items = [int(input()), 2]
    print(f"{items} {items.pop()}", items * count, bytearray(count))


main()
