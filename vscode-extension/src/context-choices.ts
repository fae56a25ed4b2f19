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
  preludes: string[];
  reasons: Partial<Record<string, string>>;
  chosen: Chosen;
}

type Key = "language" | "stage" | "target" | "entry" | "includer" | "variant";
export type Chosen = Partial<Record<Key, string>>;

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
