import type { Mnemonic } from "../../../chip/instructions.ts";
import type { Origin } from "../../ir/ir.ts";
import { C, type Draft, type File, makeOp, Node, type Source, type Unit, Z } from "../machine.ts";

/** A bit that is tested, and the level at which the condition holds. */
export interface Condition {
  readonly file: File;
  readonly bit: number;
  readonly isSet: boolean;
}

export const not = (condition: Condition): Condition => ({ ...condition, isSet: !condition.isSet });
export const signOf = (bytes: readonly Source[]): Condition => ({
  file: bytes[bytes.length - 1] as File,
  bit: 7,
  isSet: true,
});

export const interruptsEnabled = (unit: Unit): Condition => ({
  file: unit.register("INTCON"),
  bit: unit.chip.bits.get("GIE") ?? 7,
  isSet: true,
});

const WITH_LITERAL = { addwf: "addlw", andwf: "andlw", iorwf: "iorlw", xorwf: "xorlw", subwf: "sublw" } as const;

/** Appends instructions to a block. Skips become forks in the graph, and are formed again when it is laid out. */
export class Emitter {
  readonly carry: Condition;
  readonly zero: Condition;
  /** The mask that a byte was made with. Unlike its value's range, this holds for bits that are not demanded too. */
  readonly masks = new Map<Source, number>();

  constructor(
    readonly unit: Unit,
    public node: Node,
    public origin: Origin,
  ) {
    this.carry = { file: unit.status, bit: C, isSet: true };
    this.zero = { file: unit.status, bit: Z, isSet: true };
  }

  emit(op: Draft): void {
    this.node.code.push(makeOp(op, this.origin));
  }

  /** `op file, f`, or an instruction with no destination. */
  onFile(op: Mnemonic, file: File): void {
    this.emit({ op, file });
  }

  toW(op: Mnemonic, file: File): void {
    this.emit({ op, file, toW: true });
  }

  /** Puts the top bit of a byte in C, or with `rrf` the lowest. */
  toCarry(op: "rlf" | "rrf", file: File): void {
    this.emit({ op, file, toW: true, takesAnyCarry: true });
  }

  literal(op: Mnemonic, literal: number): void {
    this.emit({ op, literal: literal & 255 });
  }

  load(source: Source): void {
    if (typeof source === "number") this.literal("movlw", source);
    else this.toW("movf", source);
  }

  /** W becomes `source op W`. */
  combine(op: keyof typeof WITH_LITERAL, source: Source): void {
    if (typeof source === "number") this.literal(WITH_LITERAL[op], source);
    else this.toW(op, source);
  }

  move(file: File, source: Source): void {
    if (source === 0 && file !== this.unit.status) {
      this.onFile("clrf", file);
    } else if (typeof source === "number" || source.kind !== "byte" || file.kind !== "byte") {
      this.load(source);
      this.onFile("movwf", file);
    } else {
      this.emit({ op: "move", file, from: source });
    }
  }

  set({ file, bit }: Condition, level: boolean): void {
    this.emit({ op: level ? "bsf" : "bcf", file, bit });
  }

  newNode(share = 1): Node {
    return new Node(this.node.weight * share);
  }

  goTo(target: Node): void {
    this.node.next = [target];
  }

  /** Falls into the block, and goes on there. */
  enter(node: Node): void {
    this.goTo(node);
    this.node = node;
  }

  fork({ file, bit, isSet }: Condition, yes: Node, no: Node): void {
    this.emit({ op: isSet ? "btfsc" : "btfss", file, bit });
    this.node.next = [yes, no];
  }

  jumpIf(condition: Condition, target: Node): void {
    const rest = this.newNode();
    this.fork(condition, target, rest);
    this.node = rest;
  }

  when(condition: Condition, write: () => void): void {
    const [body, rest] = [this.newNode(0.5), this.newNode()];
    this.fork(condition, body, rest);
    this.node = body;
    write();
    this.enter(rest);
  }

  /** Runs the body until the counter, which it takes one from after each pass, is zero. */
  countDown(counter: File, passes: number, testsFirst: boolean, write: () => void): void {
    const [body, test, rest] = [this.newNode(passes), this.newNode(passes), this.newNode()];
    this.goTo(testsFirst ? test : body);
    this.node = body;
    write();
    this.enter(test);
    this.onFile("decfsz", counter);
    test.next = [body, rest];
    this.node = rest;
  }
}
