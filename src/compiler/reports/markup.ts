// HTML in which whatever is put in a template stays text, unless it is markup already.

class Markup {
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | readonly Content[];

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === "object") return content.map(render).join("");
  return String(content).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

export function html(parts: TemplateStringsArray, ...contents: Content[]): Markup {
  return new Markup(parts.reduce((text, part, index) => text + render(contents[index - 1]) + part));
}

/** Numbers go to the right. */
export function table(headings: readonly string[], rows: readonly (readonly Content[])[]): Markup {
  const kindOf = (cell: Content | undefined) => (typeof cell === "number" ? "number" : "text");
  const top = headings.map((heading, column) => html`<th class="${kindOf(rows[0]?.[column])}">${heading}</th>`);
  const cells = (row: readonly Content[]) => row.map((cell) => html`<td class="${kindOf(cell)}">${cell}</td>`);
  return html`<table><tr>${top}</tr>${rows.map((row) => html`<tr>${cells(row)}</tr>\n`)}</table>`;
}
