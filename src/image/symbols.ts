import type { Place } from "../diagnostics/errors.ts";

/** An integer or boolean in RAM, lowest byte first. */
export interface NumberLayout {
  readonly kind: "int" | "bool";
  readonly addresses: readonly number[];
  readonly signed: boolean;
}

/** How to find a global's value. */
export type ValueLayout =
  | NumberLayout
  | { readonly kind: "list"; readonly items: readonly ValueLayout[] }
  | { readonly kind: "constant"; readonly value: bigint | boolean | string | null };

/** What a tool needs, beyond the image, to speak of a program in its source's terms. */
export interface Symbols {
  /** Source files, numbered as exception frames number them. The program's own file is first. */
  readonly files: readonly string[];
  /** The source line that each word of flash came from. */
  readonly lines: ReadonlyMap<number, Place>;
  /** The function or routine that the code from each of these addresses on belongs to. */
  readonly functions: ReadonlyMap<number, string>;
  /** The globals that the build was asked to keep readable. */
  readonly variables: ReadonlyMap<string, ValueLayout>;
  /** Exception messages that the chip does not send, by the address of their stop record. */
  readonly messages: ReadonlyMap<number, string>;
}
