// Pins that are made outputs one after another are set up together, as a program on bare registers would do it.

import type { Pin } from "../../../chip/chip.ts";
import type { Instruction } from "../../ir/ir.ts";
import type { Context } from "../state/context.ts";
import { isInHandler } from "./ending.ts";

/** By its last instruction, what each run has set up and where in its block it starts. */
const runs = new WeakMap<Instruction, { readonly pins: readonly Pin[]; readonly start: number }>();

/** Makes the pin an output that is low. */
export function driveLow(cx: Context, pin: Pin): void {
  const { instructions } = cx.open();
  const last = runs.get(instructions[instructions.length - 1]);
  const { pins: earlier, start } = last?.pins[0].port === pin.port ? last : { pins: [], start: instructions.length };
  const pins = [...earlier, pin];
  const kept = BigInt(pins.reduce((mask, { bit }) => mask & ~(1 << bit), 0xff));
  if (isInHandler(cx)) cx.lessons.uses.note(`handler writes ${pin.port.name}`);
  instructions.length = start;
  for (const register of [pin.port, pin.tris]) {
    if (pins.length === 1) cx.emit({ op: "writeBit", register, bit: pin.bit }, [0n]);
    else cx.emit({ op: "write", register }, [cx.exact("and", cx.compute({ op: "read", register }, []), kept)]);
  }
  runs.set(instructions[instructions.length - 1], { pins, start });
}
