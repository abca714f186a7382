// The math module.
import type { Builtin } from "../builtins.ts";

export const MATH_FUNCTIONS: Readonly<Record<string, Builtin>> = {};
export const MATH_CONSTANTS: Readonly<Record<string, number>> = { pi: Math.PI, e: Math.E };
