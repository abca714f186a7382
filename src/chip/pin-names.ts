import { PicpyError } from "../diagnostics/errors.ts";
import { didYouMean } from "../diagnostics/suggest.ts";
import type { Board, Pin } from "./chip.ts";

type Named = Pick<Board, "chip" | "pinNames">;

/** The pin that "RB0", "B0", "AN0" or one of the board's own names stands for, in any case. */
export function pinNamed({ chip, pinNames }: Named, name: string): Pin | undefined {
  const upper = name.toUpperCase();
  return (
    chip.pins.get(pinNames?.get(upper) ?? upper) ??
    chip.pins.get(`R${upper}`) ??
    [...chip.pins.values()].find(({ analogChannel }) => analogChannel !== undefined && `AN${analogChannel}` === upper)
  );
}

/** As `pinNamed`, but an unknown name is refused with those that would do. */
export function findPin(board: Named, name: string): Pin {
  const pin = pinNamed(board, name);
  if (pin) return pin;
  const own = [...(board.pinNames?.keys() ?? [])];
  const meant = board.pinNames?.get(name.toUpperCase());
  throw new PicpyError("usage", `the ${board.chip.name} has no pin '${meant ?? name}'`, {
    hint: meant
      ? `the board calls that pin ${name}`
      : (didYouMean(name.toUpperCase(), own) ?? `its pins are ${[...own, ...board.chip.pins.keys()].join(", ")}`),
  });
}
