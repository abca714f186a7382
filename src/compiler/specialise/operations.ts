// What each stack operation does to the simulated stack. Those that move control are in the walker.
import type { Name, Operation, Passing } from "../stackcode/operations.ts";
import { binary, unary } from "./arithmetic.ts";
import { bitNumber, bitOf, registerNamed, withBit, writeRegister, writeRegisterBit } from "./bits.ts";
import { isException } from "./builtins.ts";
import { enterBlock, leaveBlock } from "./chip-functions.ts";
import { compare } from "./comparisons.ts";
import { type Context, globalCell } from "./context.ts";
import { advance, currentItem, hasMore, startLoop } from "./cursors.ts";
import {
  type Arguments,
  computed,
  type Entry,
  fromLiteral,
  group,
  int,
  isGroup,
  itemsOf,
  type ModuleObject,
  NONE,
  str,
  typeName,
} from "./entries.ts";
import { createList } from "./lists.ts";
import { methodOf } from "./methods.ts";
import { importAll, importModule, moduleAttribute } from "./modules.ts";
import { raise } from "./printing.ts";
import { inDialect } from "./pyastra.ts";
import { allItems, getItem, itemAt, lengthOf, setItem } from "./sequences.ts";
import { concatenate, format } from "./text.ts";
import { checkKeepable, loadName, storeGlobal, storeName } from "./variables.ts";

export type DataOperation = Exclude<Operation, { op: "jump" | "branch" | "loop" | "return" }>;

function gather(cx: Context, passing: readonly Passing[], entries: readonly Entry[]): Arguments {
  const positional: Entry[] = [];
  const keywords = new Map<string, Entry>();
  entries.forEach((entry, index) => {
    const how = passing[index];
    if (how === "plain") positional.push(entry);
    else if (how === "spread") for (const item of allItems(cx, entry)) positional.push(item);
    else keywords.set(how.keyword, entry);
    if (entry.kind === "line" && index < entries.length - 1) checkKeepable(cx, entry);
  });
  return { positional, keywords };
}

function unpack(cx: Context, sequence: Entry, count: number): readonly Entry[] {
  const unpacked = cx.dispatch(sequence, (entry) => {
    const length = lengthOf(cx, entry);
    if (typeof length === "bigint" && length !== BigInt(count))
      cx.refuseType(`${length} values cannot be unpacked into ${count} names`);
    cx.failIf(cx.not(cx.equal(length, BigInt(count))), "ValueError");
    return group(
      "unpacked",
      Array.from({ length: count }, (_, index) => itemAt(cx, entry, BigInt(index))),
    );
  });
  return itemsOf(unpacked);
}

function storeItem(cx: Context, value: Entry, container: Entry, index: Entry, name?: Name): void {
  if (name?.scope === "register") {
    writeRegisterBit(cx, registerNamed(cx, name.id), index, value);
    return;
  }
  cx.dispatch(container, (entry) => {
    if (entry.kind !== "int") setItem(cx, entry, index, value);
    else if (name) storeName(cx, name, withBit(cx, entry.value, index, value));
    else cx.refuse("a bit can be set only in a variable or a register", "use | and & with a mask");
    return NONE;
  });
}

function item(cx: Context, container: Entry, index: Entry): Entry {
  const register =
    container.kind === "int" && typeof container.value !== "bigint" ? container.value.definition : undefined;
  return cx.dispatch(container, (entry) => {
    if (entry.kind === "builtin" && /^(typing\.|list$|tuple$)/.test(entry.name))
      cx.refuse("a type like this works only in an annotation", "write it out in each annotation");
    return entry.kind === "int"
      ? bitOf(cx, entry.value, bitNumber(cx, index, register?.op === "read" ? register.register : undefined))
      : getItem(cx, entry, index);
  });
}

function asModule(cx: Context, entry: Entry): ModuleObject {
  return entry.kind === "module"
    ? entry.module
    : cx.refuseType(`a ${typeName(entry)} has no attributes to set`, "use a variable");
}

function storeAttribute(cx: Context, module: ModuleObject, name: string, value: Entry): void {
  const { fixed } = globalCell(module, name);
  if (fixed?.kind === "register") writeRegister(cx, fixed.register, value);
  else if (fixed) cx.refuse(`${module.name}.${name} cannot be changed`, "use a variable of your own");
  else storeGlobal(cx, module, name, value);
}

function raiseEntry(cx: Context, entry: Entry): never {
  const name = entry.kind === "builtin" ? entry.name : isGroup(entry, "exception") ? (entry.detail ?? "") : "";
  if (!isException(name))
    return cx.refuseType(`a ${typeName(entry)} cannot be raised`, "raise an exception, as in raise ValueError('why')");
  const args = itemsOf(entry);
  return raise(
    cx,
    name,
    args.length === 0
      ? str("")
      : format(cx, args.length === 1 ? args[0] : group("tuple", args), "", name === "KeyError" ? "r" : ""),
  );
}

/** Takes the operation's operands from the stack, and gives what it pushes. */
export function perform(
  cx: Context,
  operation: DataOperation,
  next: Operation | undefined,
): Entry | readonly Entry[] | undefined {
  const { stack, module } = cx.frame;
  const take = (count: number) => stack.splice(stack.length - count);
  const pop = () => stack.pop() as Entry;
  switch (operation.op) {
    case "constant": {
      const { value } = operation;
      return value instanceof Uint8Array
        ? createList(
            cx,
            "bytes",
            [...value].map((byte) => int(BigInt(byte))),
          )
        : fromLiteral(value, operation.isChosen !== true);
    }
    case "load":
      return loadName(cx, operation.name);
    case "store":
      return void storeName(cx, operation.name, pop());
    case "pop": {
      const entry = pop();
      if (entry.kind === "line") checkKeepable(cx, entry);
      return undefined;
    }
    case "copy":
      return stack[stack.length - 1 - operation.depth];
    case "bury": {
      const entries = take(operation.depth + 1);
      return [...entries.slice(-1), ...entries.slice(0, -1)];
    }
    case "unary":
      return inDialect(cx, unary(cx, operation.operator, pop()));
    case "binary": {
      const [left, right] = take(2);
      return inDialect(
        cx,
        binary(
          cx,
          cx.dialect && !module.library && operation.operator === "Div" ? "FloorDiv" : operation.operator,
          left,
          right,
          operation.inPlace,
        ),
      );
    }
    case "compare": {
      const [left, right] = take(2);
      return compare(cx, operation.operator, left, right);
    }
    case "attribute":
      return cx.dispatch(pop(), (entry) =>
        entry.kind === "module"
          ? moduleAttribute(cx, entry.module, operation.name)
          : methodOf(cx, entry, operation.name),
      );
    case "storeAttribute": {
      const [value, object] = take(2);
      return void storeAttribute(cx, asModule(cx, object), operation.name, value);
    }
    case "item": {
      const [container, index] = take(2);
      return computed(item(cx, container, index));
    }
    case "storeItem": {
      const [value, container, index] = take(3);
      return void storeItem(cx, value, container, index, operation.name);
    }
    case "slice":
      return group("slice", take(3));
    case "tuple":
    case "list": {
      const { positional } = gather(cx, operation.items, take(operation.items.length));
      for (const entry of positional) checkKeepable(cx, entry);
      return operation.op === "tuple" ? group("tuple", positional) : createList(cx, "list", positional);
    }
    case "append": {
      const [items, entry] = take(2);
      if (items.kind !== "group")
        return cx.refuse(
          "the length of a comprehension must be known at compile time",
          "fill a list in a loop, and count its items",
        );
      if (items.items.length >= cx.chip.flashWords)
        cx.refuse("this comprehension has more items than the chip has words of flash");
      return group("tuple", [...items.items, entry]);
    }
    case "unpack":
      return unpack(cx, pop(), operation.count).toReversed();
    case "call": {
      const args = gather(cx, operation.args, take(operation.args.length));
      return computed(cx.call(pop(), args));
    }
    case "function": {
      const defaults = take(operation.code.parameters.filter(({ hasDefault }) => hasDefault).length);
      return { kind: "function", code: operation.code, module, items: defaults };
    }
    case "format": {
      const [value, spec] = take(2);
      return cx.dispatch(spec, (text) =>
        text.kind === "str"
          ? format(cx, value, text.value, operation.conversion)
          : cx.refuse("a format must be known at compile time", "use a constant width"),
      );
    }
    case "join":
      return concatenate(cx, take(operation.count));
    case "iterate":
      return startLoop(cx, pop());
    case "more":
      return hasMore(cx, pop());
    case "current":
      return computed(currentItem(cx, pop()));
    case "advance":
      return advance(cx, pop());
    case "enter":
      return enterBlock(cx, pop());
    case "leave":
      return void leaveBlock(cx, pop());
    case "raise":
      return cx.dispatch(pop(), (entry) => raiseEntry(cx, entry));
    case "failAssertion": {
      const message = pop();
      return raise(cx, "AssertionError", message.kind === "none" ? str("") : format(cx, message, ""));
    }
    case "import":
      return importModule(
        cx,
        operation.module,
        operation.level,
        operation.top,
        next?.op === "importName" ? next.name : undefined,
      );
    case "importName":
      return moduleAttribute(cx, asModule(cx, stack[stack.length - 1]), operation.name, true);
    case "importAll":
      return void importAll(cx, asModule(cx, stack[stack.length - 1]));
    case "unsupported":
      return cx.refuse(`${operation.what} is not supported`, operation.hint);
  }
}
