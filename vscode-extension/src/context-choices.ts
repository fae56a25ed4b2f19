// What the status bar says of a document's context, and what it offers to change.

/** The answer of `shaderLsp.context`. The server on PATH may be an older one, without the optional parts. */
export interface ShaderContext {
  language: string;
  stage: string | null;
  target: string | null;
  targets?: string[];
  entry: string | null;
  entries?: string[];
  checked?: "fully" | "partly" | "not";
  guessedIncludes?: { name: string; path: string }[];
  includer: string | null;
  includers: string[];
  variant: string | null;
  variants: string[];
  /** In a file with several, the one at the cursor. */
  program?: string | null;
  programs?: string[];
  /** If asked for: those that the code tests, and the host could set. */
  macros?: string[];
  preludes: string[];
  reasons: Partial<Record<string, string>>;
  chosen: Chosen;
}

type Key = "language" | "stage" | "target" | "entry" | "includer" | "variant";
interface Macros {
  defines?: Record<string, string>;
  undefines?: string[];
}
export type Chosen = Partial<Record<Key, string>> & Macros;

export interface Aspect {
  key: Key;
  title: string;
  current: string;
  reason: string;
  /** Labels, by the value that the server takes. */
  options: Map<string, string>;
}

const LANGUAGES = { glsl: "GLSL", hlsl: "HLSL", wgsl: "WGSL", godot: "Godot" };
const TARGETS = { opengl: "OpenGL", vulkan: "Vulkan", d3d: "Direct3D", webgpu: "WebGPU" };
const STAGES = {
  vert: "vertex",
  tesc: "tessellation control",
  tese: "tessellation evaluation",
  geom: "geometry",
  frag: "fragment",
  comp: "compute",
  task: "task",
  mesh: "mesh",
  rgen: "ray generation",
  rint: "intersection",
  rahit: "any hit",
  rchit: "closest hit",
  rmiss: "miss",
  rcall: "callable",
};

const MACRO = /^(?:!([A-Za-z_]\w*)|([A-Za-z_]\w*)(?:=(.*))?)$/;

/** As the user types them: `HDR TAPS=9 !FAST`. */
export function macrosAsText({ defines = {}, undefines = [] }: Macros): string {
  const words = Object.entries(defines).map(([name, value]) =>
    value === "1" ? name : `${name}=${/\s/.test(value) ? `"${value}"` : value}`,
  );
  return [...words, ...undefines.map((name) => `!${name}`)].join(" ");
}

/** Or else what is wrong with the text. */
export function macrosFromText(text: string): Required<Macros> | string {
  const values = new Map<string, string | undefined>();
  for (const word of text.match(/(?:[^\s"]|"[^"]*"?)+/g) ?? []) {
    const [, undefinedName, name = undefinedName, value = "1"] = MACRO.exec(word.replaceAll('"', "")) ?? [];
    if (!name) {
      return "Write each macro as NAME, NAME=VALUE or !NAME.";
    }
    values.set(name, undefinedName ? undefined : value);
  }
  const defined = [...values].filter((pair): pair is [string, string] => pair[1] !== undefined);
  const undefines = [...values.keys()].filter((name) => values.get(name) === undefined);
  return { defines: Object.fromEntries(defined), undefines };
}

/** `nameOf` shortens a file's URI. */
export function aspectsOf(context: ShaderContext, nameOf: (uri: string) => string): Aspect[] {
  function aspect(key: Key, title: string, unset: string, labels: [string, string][]): Aspect {
    const options = new Map(labels);
    const value = context[key];
    const reason = context.chosen[key] ? "you chose it" : (context.reasons[key] ?? "");
    return { key, title, current: value ? (options.get(value) ?? value) : unset, reason, options };
  }

  const targets = Object.entries(TARGETS).filter(([target]) => context.targets?.includes(target) ?? true);
  const aspects = [
    aspect("language", "Language", "", Object.entries(LANGUAGES)),
    aspect("stage", "Stage", "any stage", Object.entries(STAGES)),
    aspect("target", "Target", "any target", targets),
  ];
  // GLSL's `main` leaves nothing to choose.
  const entries = context.entries ?? [];
  if (context.entry || entries.some((name) => name !== "main")) {
    const names = entries.map((name): [string, string] => [name, name]);
    aspects.push(aspect("entry", "Entry point", "those that the code shows", names));
  }
  if (context.includers.length) {
    const files = context.includers.map((uri): [string, string] => [uri, nameOf(uri)]);
    aspects.push(aspect("includer", "Checked as part of", "no other file", [...files, ["none", "no other file"]]));
  }
  if (context.variants.length) {
    const variants = context.variants.map((name): [string, string] => [name, name]);
    aspects.push(aspect("variant", "Variant", "none", variants));
  }
  return aspects;
}
