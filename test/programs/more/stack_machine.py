PUSH, DUP, SWAP, OVER, MUL, DEC, JNZ, DROP, OUT, STOP = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9
FACTORIAL = bytes((PUSH, 1, SWAP, SWAP, OVER, MUL, SWAP, DEC, DUP, JNZ, 3, DROP, OUT, STOP))
stack = [0] * 6
sp = 0


def push(v):
    global sp
    stack[sp] = v
    sp += 1


def pop():
    global sp
    sp -= 1
    return stack[sp]


def run(code):
    pc = steps = 0
    while code[pc] != STOP:
        op = code[pc]
        pc += 1
        steps += 1
        if op == PUSH:
            push(code[pc])
            pc += 1
        elif op == DUP or op == OVER:
            push(stack[sp - 1 - (op == OVER)])
        elif op == SWAP:
            a, b = pop(), pop()
            push(a)
            push(b)
        elif op == MUL:
            push(pop() * pop())
        elif op == DEC:
            stack[sp - 1] -= 1
        elif op == JNZ:
            pc = code[pc] if pop() else pc + 1
        elif op == DROP:
            pop()
        elif op == OUT:
            print(pop(), end=" ")
        else:
            raise RuntimeError("bad opcode")
    return steps


for _ in range(int(input())):
    push(int(input()))
    print("in", run(FACTORIAL), "steps")
