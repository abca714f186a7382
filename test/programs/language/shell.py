settings = {"speed": 0, "mode": 1, "gain": 4}
MODES = ("slow", "normal", "fast")


class CommandError(Exception):
    pass


def do_set(args):
    if len(args) != 2:
        raise CommandError("set takes a name and a value")
    name, value = args
    if name not in settings:
        raise CommandError(f"no setting {name}")
    settings[name] = MODES.index(value) if name == "mode" else int(value)


def do_get(args):
    print(args[0], "=", settings[args[0]])


def do_add(args):
    print(sum(int(a) for a in args))


def do_list(args):
    for name, value in sorted(settings.items()):
        print(f"{name:>6}: {value}")


COMMANDS = {"set": do_set, "get": do_get, "add": do_add, "list": do_list}
while True:
    words = input().strip().lower().split()
    if not words:
        continue
    command, *args = words
    if command == "quit":
        break
    try:
        handler = COMMANDS.get(command)
        if handler is None:
            print("unknown:", command)
        else:
            handler(args)
    except (CommandError, ValueError) as e:
        print("error:", e)
    except KeyError as e:
        print("missing", e)
