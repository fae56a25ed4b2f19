// What the schema of shader-lsp.toml says of a place in such a file.

export interface Schema {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
}

export interface Suggestion {
  text: string;
  description?: string;
}

const HEADER = /^\s*\[\[?([^\]]*)\]?\]?\s*(#.*)?$/;

function keysOf(dotted: string): string[] {
  return dotted.split(".").map((key) => key.trim().replace(/^["']|["']$/g, ""));
}

function descend(from: Schema, keys: string[]): Schema | undefined {
  return keys.reduce<Schema | undefined>((outer, key) => {
    const table = outer?.items ?? outer;
    const other = typeof table?.additionalProperties === "object" ? table.additionalProperties : undefined;
    return table?.properties?.[key] ?? other;
  }, from);
}

/** The keys from the top of the file down to the last one on the line. */
function pathOf(linesAbove: string[], line: string): string[] {
  const header = HEADER.exec(line)?.[1];
  const table = linesAbove.findLast((each) => HEADER.test(each))?.match(HEADER)?.[1];
  return header === undefined ? [...(table ? keysOf(table) : []), ...keysOf(line.split("=")[0] ?? "")] : keysOf(header);
}

/** `typed` is the line up to the end of a key. */
export function describeKey(schema: Schema, linesAbove: string[], typed: string): string | undefined {
  return /[=#]/.test(typed) ? undefined : descend(schema, pathOf(linesAbove, typed))?.description;
}

/** `typed` is the line up to the cursor. */
export function suggest(schema: Schema, linesAbove: string[], typed: string): Suggestion[] {
  const path = pathOf(linesAbove, typed);
  if (/[#{]/.test(typed)) {
    return [];
  }
  if (typed.includes("=")) {
    const value = descend(schema, path);
    return (value?.enum ?? (value?.type === "boolean" ? [true, false] : [])).map((each) => ({
      text: JSON.stringify(each),
    }));
  }
  const table = descend(schema, path.slice(0, -1));
  return Object.entries((table?.items ?? table)?.properties ?? {})
    .filter(([, { type, items }]) => !HEADER.test(typed) || (items?.type ?? type) === "object")
    .map(([text, { description }]) => ({ text, description }));
}
