NAMES = ("Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday")
OFFSETS = b"\0\3\2\5\0\3\5\1\4\6\2\4"


def is_leap(year: int) -> bool:
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def weekday(year: int, month: int, day: int) -> int:
    year -= month < 3
    return (year + year // 4 - year // 100 + year // 400 + OFFSETS[month - 1] + day) % 7


def main() -> None:
    for _ in range(int(input())):
        y, m, d = int(input()), int(input()), int(input())
        name = NAMES[weekday(y, m, d)]
        print(f"{y}-{m:02}-{d:02} {name:<10}|{name:>10}|", len(name), name[0], is_leap(y))


if __name__ == "__main__":
    main()
