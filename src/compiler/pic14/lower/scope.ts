import type { Fault } from "../../../wire/faults.ts";
import type { Arithmetic, Instruction, Operand } from "../../ir/ir.ts";
import type { Byte, Node } from "../machine.ts";
import type { Choices } from "./choose-routines.ts";
import type { Emitter } from "./emitter.ts";
import type { Library } from "./library.ts";
import type { BitJoin } from "./single-bits.ts";
import type { Values } from "./values.ts";

/** What the lowering of one instruction works with. */
export interface Scope {
  readonly out: Emitter;
  readonly values: Values;
  readonly library: Library;
  readonly choices: Choices;
  /** How often each value is used. */
  readonly uses: ReadonlyMap<Operand, number>;
  readonly joins: ReadonlyMap<Instruction | Arithmetic, BitJoin>;
  /** A block that raises the fault, or the fault whose code is in the byte, at the current line. */
  raising(fault: Fault | Byte): Node;
  /** Where an overflow of this instruction leads, if the program catches it. */
  readonly onOverflow?: Node;
  /** Whether the operand's bytes can be changed in place, because nothing needs it after this instruction. */
  diesAt(operand: Operand, item: Instruction): boolean;
}
