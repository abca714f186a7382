// How a Python value is made of numbers in RAM. `Place` says where one number lies.

export type Constant = bigint | number | boolean | string | null;

/** A float is held as its bits, and a character as its code. */
export type Leaf<Place> = { readonly kind: "int" | "bool" | "float" | "character" } & Place;

export interface Sequence<Place> {
  readonly kind: "list";
  /** A list by default. */
  readonly type?: "tuple" | "bytes" | "bytearray" | "str";
  readonly items: readonly Layout<Place>[];
  /** Which of the items are in use. By default all are. */
  readonly start?: Layout<Place>;
  readonly length?: Layout<Place>;
}

export type Layout<Place> =
  | Leaf<Place>
  | Sequence<Place>
  | { readonly kind: "constant"; readonly value: Constant }
  /** A dict, or with a `name` an object of that class. Both parts are sequences. */
  | { readonly kind: "record"; readonly name?: string; readonly keys: Layout<Place>; readonly values: Layout<Place> }
  | {
      readonly kind: "choice";
      readonly selector: Layout<Place>;
      readonly options: readonly (readonly [tag: number, Layout<Place>])[];
    }
  /** A name that has no value yet. */
  | { readonly kind: "unbound" }
  /** `what` is as in "a function". */
  | { readonly kind: "unreadable"; readonly what: string };

export function mapLeaves<From, To>(layout: Layout<From>, replace: (leaf: Leaf<From>) => Layout<To>): Layout<To> {
  const map = (part: Layout<From>) => mapLeaves(part, replace);
  switch (layout.kind) {
    case "constant":
    case "unbound":
    case "unreadable":
      return layout;
    case "list": {
      const { start, length, items } = layout;
      return { ...layout, start: start && map(start), length: length && map(length), items: items.map(map) };
    }
    case "record":
      return { ...layout, keys: map(layout.keys), values: map(layout.values) };
    case "choice":
      return { ...layout, selector: map(layout.selector), options: layout.options.map(([tag, it]) => [tag, map(it)]) };
    default:
      return replace(layout);
  }
}

export function leavesOf<Place>(layout: Layout<Place>): Leaf<Place>[] {
  const leaves: Leaf<Place>[] = [];
  mapLeaves<Place, Place>(layout, (leaf) => {
    leaves.push(leaf);
    return leaf;
  });
  return leaves;
}
