import files from "bundled:src/project/init/template";

/** A file of the template, with each `{{name}}` filled in. */
export function fromTemplate(path: string, values: Readonly<Record<string, string | number>> = {}): string {
  return files[path].replace(/\{\{(\w+)\}\}/g, (_, name: string) => String(values[name]));
}
