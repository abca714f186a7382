// The refusal of a program that is too large: what takes the room, and what would save most.
import { type Diagnostic, PicpyError } from "../../diagnostics/errors.ts";
import type { Program } from "../ir/ir.ts";
import type { Range } from "../ir/range.ts";
import type { Line } from "../pic14/link/lines.ts";
import { type RamArray, STACK_LEVELS, type Unit } from "../pic14/machine.ts";
import { deepestCalls, isUsers, ramSize, widthsOf, wordsByFunction } from "./usage.ts";

const MOST_NAMED = 5;
/** What most values in firmware fit, and so what is suggested for a wider one. */
const SHORT_BYTES = 2;
const INT32_MAX = 0x7fffffffn;

/** Whether the range is that of an integer with no proved bound, on either side. */
const isUnproved = ({ lo, hi }: Range) => hi === INT32_MAX || lo === -INT32_MAX - 1n;
const typeOf = ({ lo }: Range, bytes: number) => `${lo < 0n ? "i" : "u"}${8 * bytes}`;
/** Without the function or module that it belongs to. */
const asWritten = (name: string) => name.slice(name.lastIndexOf(".") + 1);

/** The user's unproved integers, by the instructions that are spent on their upper bytes. */
function costliestVariables(program: Program, lines: readonly Line[]) {
  const counts = new Map<string | undefined, number>();
  for (const { file, was = file } of lines) {
    if (was?.kind === "byte" && was.part >= SHORT_BYTES) counts.set(was.name, (counts.get(was.name) ?? 0) + 1);
  }
  return widthsOf(program)
    .filter(({ name, range, origin }) => counts.has(name) && isUnproved(range) && isUsers(origin))
    .map((width) => ({ ...width, words: counts.get(width.name) ?? 0 }))
    .sort((a, b) => b.words - a.words);
}

export function refuseFlash(program: Program, lines: readonly Line[], limit: number): never {
  const largest = wordsByFunction(lines).slice(0, MOST_NAMED);
  const variables = costliestVariables(program, lines).slice(0, MOST_NAMED);
  const notes: Diagnostic[] = [
    { message: `the most go to ${largest.map(({ name, lines }) => `${name} (${lines.length})`).join(", ")}` },
  ];
  const [first] = variables;
  if (first) {
    const list = variables.map(({ name, words }) => `${name} (${words})`).join(", ");
    notes.push({ message: `these have no proved bound; the words that work on their upper 16 bits are: ${list}` });
  }
  throw new PicpyError("source", `the program needs ${lines.length} words of flash, and there are ${limit}`, {
    place: first?.origin ?? largest.map(({ lines }) => lines[0].origin).find(isUsers) ?? program.main.origin,
    notes,
    hint: first
      ? `if its values fit, '${asWritten(first.name)}: ${typeOf(first.range, SHORT_BYTES)}' would save most`
      : "shorten tables and text, share repeated code in a function, or drop the checks with --no-checks",
  });
}

export function refuseStack({ main, handler = main }: Program, lines: readonly Line[], levels: number): never {
  const vector = lines.findIndex(({ isVector }) => isVector);
  const calls = [...deepestCalls(lines, 0), ...(vector < 0 ? [] : deepestCalls(lines, vector))];
  throw new PicpyError("source", `the program needs ${levels} levels of the stack, and the chip has ${STACK_LEVELS}`, {
    place: handler.origin,
    notes: calls
      .filter(({ origin }) => isUsers(origin))
      .map(({ origin }) => ({ message: "this call takes a level", place: origin })),
    hint: "do less in the interrupt handler: set a flag there, and print or compute in the main program",
  });
}

/** What messages call storage that has no name in the user's program. */
const NAMELESS: Readonly<Record<string, string>> = {
  buffer: "text made here",
  bytes: "a bytes object made here",
  bytearray: "a bytearray made here",
  list: "a list made here",
  tuple: "a tuple made here",
  _keys: "a dict's list of keys",
  _values: "a dict's list of values",
};

/** A list of tuples has a column for each of their items, and a number ends its name. */
const listName = ({ memory }: RamArray) => asWritten(memory.name.replace(/\.\d+$/, ""));
const isNameless = (array: RamArray) => Object.hasOwn(NAMELESS, listName(array));

interface Saving {
  readonly array: RamArray;
  readonly condition: string;
  readonly annotation: string;
  readonly saved: number;
}

function savingsIn(array: RamArray): Saving[] {
  const { memory, itemBytes, size } = array;
  const name = listName(array);
  const half = Math.ceil(memory.length / 2);
  const halving = { array, saved: size - half * itemBytes, condition: `${half} items are enough` };
  if (name === "_values" && memory.growsAs) return [{ ...halving, annotation: `Annotated[dict, ${half}]` }];
  if (isNameless(array)) return [];
  const savings = memory.growsAs ? [{ ...halving, annotation: `${name}: Annotated[${memory.growsAs}, ${half}]` }] : [];
  if (name !== asWritten(memory.name) || memory.growsAs === "str") return savings;
  const bytes = itemBytes > SHORT_BYTES ? SHORT_BYTES : 1;
  const annotation = `${name}: list[${typeOf(memory.content.range, bytes)}]`;
  return [{ array, saved: memory.length * (itemBytes - bytes), condition: "its items fit", annotation }, ...savings];
}

function noteOn(array: RamArray): Diagnostic {
  const { memory, size, itemBytes } = array;
  const takes = `takes ${size} bytes: ${memory.length} items of ${itemBytes}`;
  return isNameless(array)
    ? { message: `${NAMELESS[listName(array)]} ${takes}`, place: memory.origin }
    : { message: `${memory.name} ${takes}` };
}

export function refuseRam(program: Program, unit: Unit): never {
  const arrays = unit.slots.filter((slot) => slot.kind === "array").sort((a, b) => b.size - a.size);
  const globalBytes = unit.slots.filter((slot) => slot.kind === "byte" && slot.isGlobal).length;
  const own = arrays.filter(({ memory }) => isUsers(memory.origin) && !memory.name.startsWith("output."));
  const [best] = own
    .flatMap(savingsIn)
    .filter(({ saved }) => saved > 0)
    .sort((a, b) => b.saved - a.saved);
  const notes = arrays.slice(0, MOST_NAMED).map(noteOn);
  throw new PicpyError("source", `the program needs more than the chip's ${ramSize(unit)} bytes of RAM`, {
    place: (best?.array ?? own[0])?.memory.origin ?? program.main.origin,
    notes: globalBytes > 0 ? [...notes, { message: `other globals take ${globalBytes} bytes` }] : notes,
    hint: best
      ? `if ${best.condition}, '${best.annotation}' would save most: ${best.saved} bytes`
      : "shorten lists, declare narrow types such as u8, or keep constants in tuples, which live in flash",
  });
}
