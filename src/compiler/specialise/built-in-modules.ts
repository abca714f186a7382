// The modules that are part of the compiler, and not Python source.

import { type Builtin, builtin } from "./builtins.ts";
import { CHIP_FUNCTIONS, CHIP_INTRINSICS } from "./chip-functions.ts";
import type { Context } from "./context.ts";
import { INTEGER_TYPES, wrap } from "./declared.ts";
import { bool, type Entry, int, type ListObject, NONE } from "./entries.ts";
import { MATH_CONSTANTS, MATH_FUNCTIONS } from "./floats/math.ts";
import { memoryOf } from "./lists.ts";
import { asInteger, itemAt, lengthOf } from "./sequences.ts";
import { HELD, NUMBER_PATH } from "./shapes.ts";
import { loadItem } from "./tables.ts";

/** Enough for the widest value in binary. Memories shrink to the items that are used. */
const MOST_DIGITS = 80;

const conversions = [...INTEGER_TYPES].map(([name, type]): [string, Builtin] => [
  name,
  builtin(1, 1, (cx, [entry]) => int(wrap(cx, asInteger(cx, entry, `the argument of ${name}()`), type))),
]);

const number = (cx: Context, entry: Entry) => asInteger(cx, entry, "the argument");

const FUNCTIONS: Readonly<Record<string, Readonly<Record<string, Builtin>>>> = {
  picpy: {
    ...Object.fromEntries(conversions),
    ...CHIP_FUNCTIONS,
  },
  math: MATH_FUNCTIONS,
  /** For the runtime library alone. */
  _intrinsics: {
    ...CHIP_INTRINSICS,
    send: builtin(1, 1, (cx, [byte]) => {
      cx.emit({ op: "send" }, [cx.arithmetic("and", number(cx, byte), 255n)]);
      return NONE;
    }),
    text_byte: builtin(1, 1, (cx, [offset]) => {
      cx.open();
      return int(loadItem(cx, cx.pool.memory, number(cx, offset)));
    }),
    check_character: builtin(1, 1, (cx, [code]) => {
      cx.failIf(cx.equal(cx.arithmetic("shr", number(cx, code), 11n), 0xd800n >> 11n), "surrogate");
      return NONE;
    }),
    length_of: builtin(1, 1, (cx, [iterable]) => int(lengthOf(cx, iterable))),
    first_of: builtin(1, 1, (cx, [iterable]) => itemAt(cx, iterable, 0n)),
    forget: builtin(1, 1, (cx, [list]) => {
      if (list.kind === "list" && list.object.ram)
        cx.emit({ op: "create", memory: memoryOf(list.object, list.object.ram, NUMBER_PATH) }, []);
      return NONE;
    }),
  },
};

export const MODULE_BUILTINS: ReadonlyMap<string, Builtin> = new Map(
  Object.entries(FUNCTIONS).flatMap(([module, functions]) =>
    Object.entries(functions).map(([name, facts]): [string, Builtin] => [`${module}.${name}`, facts]),
  ),
);

const TYPING_NAMES = "Annotated Any Callable Final Iterable List Literal NoReturn Optional Sequence Tuple Union".split(
  " ",
);

function digitBuffer(cx: Context): Entry {
  const ram = { shape: int(HELD), memories: new Map() };
  const object: ListObject = {
    type: "list",
    site: cx.site,
    length: MOST_DIGITS,
    name: "output.digits",
    items: [],
    epoch: {},
    isFrozen: true,
    ram,
  };
  return { kind: "list", object };
}

function functionsOf(module: string): [string, Entry][] {
  return Object.keys(FUNCTIONS[module]).map((name) => [
    name,
    { kind: "builtin", name: `${module}.${name}`, declares: INTEGER_TYPES.get(name) },
  ]);
}

/** The contents of each module. */
export const BUILT_IN_MODULES: Readonly<Record<string, (cx: Context) => [string, Entry][]>> = {
  picpy: ({ chip }) => [
    ...functionsOf("picpy"),
    ["eeprom", { kind: "eeprom" }],
    ...[...chip.bits].map(([name, bit]): [string, Entry] => [name, int(BigInt(bit))]),
    ...[...chip.registers].map(([name, register]): [string, Entry] => [name, { kind: "register", register }]),
  ],
  math: () => [
    ...functionsOf("math"),
    ...Object.entries(MATH_CONSTANTS).map(([name, value]): [string, Entry] => [name, { kind: "float", value }]),
  ],
  typing: () => [
    ...TYPING_NAMES.map((name): [string, Entry] => [name, { kind: "builtin", name: `typing.${name}` }]),
    ["TYPE_CHECKING", bool(false)],
  ],
  _intrinsics: (cx) => [...functionsOf("_intrinsics"), ["digits", digitBuffer(cx)]],
};
