import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

function hasColour(stream: NodeJS.WriteStream): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return false;
  if (FORCE_COLOR) return FORCE_COLOR !== "0" && FORCE_COLOR !== "false";
  return stream.isTTY === true && TERM !== "dumb";
}

/** The text in a style, if the stream that it goes to shows colour. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stderr): string {
  // Left to itself, a newer Node would ask standard output.
  return hasColour(stream) ? styleText(style, text, { validateStream: false }) : text;
}
