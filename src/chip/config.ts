import { PicpyError } from "../diagnostics/errors.ts";
import { didYouMean } from "../diagnostics/suggest.ts";
import type { Board, Chip, ConfigField, ConfigOption } from "./chip.ts";
import { WORD_MASK } from "./encoding.ts";

export type ConfigValue = boolean | string | number;

function oscillatorFor(clockHz: number): string {
  if (clockHz <= 200e3) return "LP";
  return clockHz <= 4e6 ? "XT" : "HS";
}

export function findConfigField(chip: Chip, name: string): ConfigField {
  const field = chip.config.find(({ names }) => names.includes(name));
  if (field) return field;
  const usual = chip.config.map(({ names }) => names[0]);
  const hint = didYouMean(name, usual) ?? `the settings are ${usual.join(", ")}`;
  throw new PicpyError("source", `the ${chip.name} has no configuration setting '${name}'`, { hint });
}

const optionNamed = (field: ConfigField, name: string) => field.options.find(({ names }) => names.includes(name));

/** A number is the field's own bits, but only where 0 could not be mistaken for "off" while it means something else. */
function optionNumbered(field: ConfigField, value: number): ConfigOption | undefined {
  if (optionNamed(field, "OFF")?.bits) return undefined;
  const lowestBit = field.mask & -field.mask;
  return field.options.find(({ bits }) => bits === value * lowestBit);
}

export function findConfigOption(field: ConfigField, value: ConfigValue): ConfigOption {
  const name = typeof value === "boolean" ? (value ? "ON" : "OFF") : String(value).toUpperCase();
  const option = optionNamed(field, name) ?? (typeof value === "number" ? optionNumbered(field, value) : undefined);
  if (option) return option;
  const inPython = (choice: string) => ({ ON: "True", OFF: "False" })[choice] ?? `"${choice}"`;
  const given = typeof value === "boolean" ? inPython(name) : JSON.stringify(value);
  const choices = field.options.map(({ names }) => inPython(names[0]));
  throw new PicpyError("source", `${field.names[0]} cannot be ${given}`, { hint: `use one of ${choices.join(", ")}` });
}

/** The word that boots a plain board, changed by settings such as `{ WDTE: true }`. True always means "on". */
export function configWord(board: Board, settings: Readonly<Record<string, ConfigValue>> = {}): number {
  let word = WORD_MASK;
  function choose(field: ConfigField, value: ConfigValue): void {
    word = (word & ~field.mask) | findConfigOption(field, value).bits;
  }
  for (const field of board.chip.config) if (field.default) choose(field, field.default);
  const ofBoard = { FOSC: oscillatorFor(board.clockHz), ...(board.needsLvp && { LVP: true }) };
  for (const [name, value] of Object.entries({ ...ofBoard, ...settings })) {
    choose(findConfigField(board.chip, name), value);
  }
  return word;
}

/** The option that a word chooses for each setting, as in `{ FOSC: "HS", WDTE: "OFF" }`. */
export function describeConfig(chip: Chip, word: number): Record<string, string> {
  return Object.fromEntries(
    chip.config.map(({ names, mask, options }) => [
      names[0],
      options.find(({ bits }) => bits === (word & mask))?.names[0] ?? "INVALID",
    ]),
  );
}
