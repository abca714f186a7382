/** A file's lines as editors count them, without a BOM or the Ctrl-Z with which DOS ends a file. */
export function textLines(text: string): string[] {
  const [content] = text.replace(/^\uFEFF/, "").split("\x1a", 1);
  const lines = content.replace(/\r\n?/g, "\n").split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}
