// Python's built-in functions for types, attributes and iterators. What they ask is nearly always known.

import { iteratorOf } from "../control/cursors.ts";
import { findAttribute, refuseAttribute, storeAttribute } from "../objects/attributes.ts";
import { isLimit, isSubclass, OBJECT } from "../objects/built-in-classes.ts";
import { lookUp } from "../objects/classes.ts";
import { mayHaveInPython } from "../objects/methods.ts";
import { truth } from "../operators/arithmetic.ts";
import { anyOf } from "../operators/comparisons.ts";
import type { Context } from "../state/context.ts";
import {
  bool,
  classOf,
  type Entry,
  group,
  hasRole,
  isGroup,
  knownInt,
  NONE,
  optionsOf,
  reference,
  UNBOUND,
} from "../state/entries.ts";
import { aType, TYPE_NAMES, typeName } from "../state/type-names.ts";
import { action, type Builtin, builtin, constantText, MANY, ofOne } from "./builtin.ts";

const typeNamed = (name: string): Entry => ({ kind: "builtin", name });

function typeOf(cx: Context, entry: Entry): Entry {
  const of = classOf(entry);
  if (entry.kind === "int")
    return cx.choose(
      entry.isBool,
      () => typeNamed("bool"),
      () => typeNamed("int"),
    );
  if (of) return reference(isLimit(of) ? of.classes[1] : of);
  return (TYPE_NAMES.includes(typeName(entry)) && entry.kind !== "builtin") || typeName(entry) === "type"
    ? typeNamed(typeName(entry))
    : cx.refuse(`the type of ${aType(entry)} is not supported`);
}

function isSubtype(cx: Context, type: Entry, parents: Entry): Entry {
  return cx.dispatch(type, (child) =>
    cx.dispatch(parents, (parent) => {
      if (isGroup(parent, "tuple"))
        return bool(anyOf(cx, parent.items.length, (index) => truth(cx, isSubtype(cx, child, parent.items[index]))));
      if (parent.kind === "builtin" && parent.name.includes("."))
        cx.refuse(`${parent.name} is not a class that can be tested for`, "test for int");
      if (typeName(parent) !== "type" || typeName(child) !== "type") {
        const other = typeName(parent) === "type" ? child : parent;
        return other.kind === "builtin" || other.kind === "function"
          ? cx.refuse("this function is not a class here")
          : cx.refuseType(`${aType(other)} is not a class`);
      }
      if (parent.kind === "object")
        return bool(parent.object === OBJECT || (child.kind === "object" && isSubclass(child.object, parent.object)));
      const wanted = parent.kind === "builtin" ? parent.name : "";
      // A class of the runtime library may stand for a subclass of a built-in type.
      const own = child.kind === "object" ? lookUp(cx, child.object.classes, "__base_type__") : child;
      return bool(own.kind === "builtin" && (own.name === wanted || (own.name === "bool" && wanted === "int")));
    }),
  );
}

function isInstance(cx: Context, entry: Entry, types: Entry): Entry {
  const hasType = classOf(entry) || TYPE_NAMES.includes(typeName(entry));
  if (entry.kind === "int" && knownInt(isSubtype(cx, typeNamed("int"), types)) === 1n) return bool(true);
  return isSubtype(
    cx,
    hasType && entry.kind !== "builtin"
      ? typeOf(cx, entry)
      : typeName(entry) === "type"
        ? typeNamed("type")
        : reference(OBJECT),
    types,
  );
}

function attributeOr(
  cx: Context,
  [objects, names]: readonly Entry[],
  found: (value: Entry) => Entry,
  missing: Entry,
): Entry {
  return cx.dispatch(objects, (object) =>
    cx.dispatch(names, (given) => {
      const name = constantText(cx, given, "the name of an attribute");
      if (cx.hasSpecial(object, "__getattr__"))
        cx.refuse("an object with __getattr__ cannot be asked what it has", "use try and except AttributeError");
      const value = findAttribute(cx, object, name);
      const asksOfItsOwn = cx.frame.module.library && (classOf(object) || hasRole(object, "class"));
      if (value.kind === "unbound" && !asksOfItsOwn && mayHaveInPython(object, name)) refuseAttribute(cx, object, name);
      return cx.dispatch(value, (option) => (option.kind === "unbound" ? missing : found(option)));
    }),
  );
}

const wrapper = (type: "staticmethod" | "classmethod") => builtin(1, 1, (_, items) => group(type, items));
const ACCESSORS = ["fget", "fset", "fdel"];

const FUNCTIONS: Readonly<Record<string, Builtin>> = {
  callable: ofOne((cx, entry) =>
    bool(
      entry.kind === "function" ||
        entry.kind === "builtin" ||
        hasRole(entry, "class") ||
        isGroup(entry, "bound", "method") ||
        cx.hasSpecial(entry, "__call__"),
    ),
  ),
  classmethod: wrapper("classmethod"),
  delattr: action(2, 2, (cx, [object, name]) =>
    storeAttribute(cx, object, constantText(cx, name, "the name of an attribute"), UNBOUND),
  ),
  getattr: builtin(2, 3, (cx, args) =>
    args[2]
      ? attributeOr(cx, args, (value) => value, args[2])
      : cx.dispatch(args[1], (name) => cx.attribute(args[0], constantText(cx, name, "the name of an attribute"))),
  ),
  hasattr: builtin(2, 2, (cx, args) => attributeOr(cx, args, () => bool(true), bool(false))),
  isinstance: builtin(2, 2, (cx, [entry, types]) => cx.dispatch(entry, (option) => isInstance(cx, option, types))),
  issubclass: builtin(2, 2, (cx, [type, parents]) => isSubtype(cx, type, parents)),
  iter: builtin(1, 2, (cx, args) =>
    args.length === 1 ? iteratorOf(cx, args[0]) : cx.callRuntime("iterators.until", [...args]),
  ),
  NotImplemented: builtin(0, MANY, (cx) =>
    cx.refuseType("NotImplemented cannot be called", "raise NotImplementedError"),
  ),
  property: builtin(
    0,
    4,
    (_, args, keywords) =>
      group(
        "property",
        ACCESSORS.map((name, index) => args[index] ?? keywords.get(name) ?? NONE),
      ),
    ...ACCESSORS,
    "doc",
  ),
  setattr: action(3, 3, (cx, [object, name, value]) =>
    storeAttribute(cx, object, constantText(cx, name, "the name of an attribute"), value),
  ),
  staticmethod: wrapper("staticmethod"),
  super: builtin(2, 2, (cx, [of, object]) => {
    const fits = (entry: Entry) =>
      (hasRole(entry, "class") ? entry.object : classOf(entry))?.classes.some(
        (each) => of.kind === "object" && each === of.object,
      );
    return optionsOf(object).some(fits)
      ? group("super", [of, object])
      : cx.refuse("super() takes a class of the program, and an object of that class");
  }),
  type: ofOne(typeOf),
};

export const CLASS_BUILTINS: ReadonlyMap<string, Builtin> = new Map(Object.entries(FUNCTIONS));
