// Makes the grammars that colour shaders in the strings of host code: for each host, one that goes by a tag before the
// string, and one that starts at the first line which plainly is a shader's.

const LANGUAGES = ["glsl", "wgsl", "hlsl"] as const;
type Language = (typeof LANGUAGES)[number];

interface Host {
  /** Those of the host's own grammars. */
  scopes: string[];
  /** Of the strings that can span lines. */
  strings: string[];
  opener: string;
  /** It may refer to the opener's first group. */
  closer: string;
  /** For where the opener is not known. */
  anyCloser: string;
  /** What the host fills in or escapes, which is coloured as such. */
  holes: object[];
  /** How each of those starts. */
  holeStart: string;
}

const ESCAPE = { name: "constant.character.escape", match: String.raw`\\.` };
const PLACEHOLDER = String.raw`\{[\w.]+\}`;
const TEMPLATE_HOLE = {
  name: "meta.template.expression",
  begin: String.raw`\$\{`,
  end: String.raw`\}`,
  captures: { 0: { name: "punctuation.definition.template-expression" } },
  patterns: [{ include: "source.js#expression" }],
};
const FORMAT_HOLES = {
  holes: [ESCAPE, { name: "constant.character.format.placeholder", match: PLACEHOLDER }],
  holeStart: String.raw`\\.|${PLACEHOLDER}`,
};
const HTML = ["text.html.basic", "text.html.derivative", "text.html.vue", "source.svelte"];

const HOSTS: Record<string, Host> = {
  javascript: {
    scopes: ["source.js", "source.js.jsx", "source.ts", "source.tsx", ...HTML],
    strings: ["string.template"],
    opener: "`",
    closer: "`",
    anyCloser: "`",
    holes: [ESCAPE, TEMPLATE_HOLE],
    holeStart: String.raw`\\.|\$\{`,
  },
  python: {
    scopes: ["source.python"],
    strings: ["string.quoted.multi", "string.quoted.raw.multi", "meta.fstring"],
    opener: String.raw`(?:\b[fFrR]{1,2})?("""|''')`,
    closer: String.raw`\1`,
    anyCloser: `"""|'''`,
    ...FORMAT_HOLES,
  },
  rust: {
    scopes: ["source.rust"],
    strings: ["string.quoted.double"],
    opener: String.raw`(?:\br)?(#*)"`,
    closer: String.raw`"\1`,
    anyCloser: '"',
    ...FORMAT_HOLES,
  },
  cpp: {
    scopes: ["source.cpp"],
    strings: ["string.quoted.double.raw"],
    opener: String.raw`\bR"(\w*)\(`,
    closer: String.raw`\)\1"`,
    anyCloser: String.raw`\)\w*"`,
    holes: [],
    holeStart: "(?!)",
  },
};

const FIRST_LINES: Record<Language, string> = {
  glsl: String.raw`#version +\d|precision +\w+p +\w+;|layout *\(\w+.*\) *(?:in|out|uniform|buffer)\b|void +main(?:Image)? *\(|(?:uniform|varying|attribute|in|out) +(?:\w+p +)?(?:[biu]?vec[234]|mat[234]|float|sampler\w+) +\w+ *[;\[,]`,
  wgsl: String.raw`@(?:vertex|fragment|compute)\s*(?:$|fn\b|@)|@(?:group|binding) *\(|(?:fn +\w+ *\(.*|(?:@\w+\(\w+\) *)*\w+ *): *(?:vec[234]|mat[234]x[234])(?:[fiuh]\b|<)`,
  hlsl: String.raw`cbuffer +\w+|\[numthreads *\(|\w.*: *(?:SV_\w|register *\()`,
};

/**
 * The language's grammar gets only a piece of a line at a time. So nothing that it leaves open, such as a comment, can
 * run on past the end of the string.
 */
function body(
  language: Language,
  { anyCloser, holes, holeStart }: Pick<Host, "anyCloser" | "holes" | "holeStart">,
): object[] {
  const end = `${anyCloser}|${holeStart}`;
  const directive = { name: "keyword.control.directive", match: String.raw`(?<=["'\x60(])\s*#[a-z]+` };
  const grammars = language === "hlsl" ? ["source.hlsl.dialects", "source.hlsl"] : [`source.${language}`];
  const patterns = [directive, ...grammars.map((include) => ({ include }))];
  return [
    { begin: "(?!)", end: "", patterns }, // never matches, but a grammar that only a capture names is not loaded
    ...holes,
    { name: "comment.block", begin: String.raw`/\*`, end: String.raw`\*/|(?=${anyCloser})`, patterns: holes },
    { name: "comment.line", begin: "//", end: String.raw`$|(?=\\n|${anyCloser})`, patterns: holes },
    {
      match: `(?:(?!/[/*]|${end}).)+`,
      captures: { 0: { patterns } },
    },
  ];
}

function embedded(language: Language): string {
  return `meta.embedded.shader.${language}`;
}

function taggedRules(language: Language, name: string, host: Host): object[] {
  const tag = language === "glsl" ? "(?i:glsl|vert|frag)" : `(?i:${language})`;
  const quote = { 0: { name: "string.quoted.other" } };
  const string = {
    begin: host.opener,
    end: host.closer,
    beginCaptures: quote,
    endCaptures: quote,
    contentName: embedded(language),
    patterns: body(language, host),
  };
  const afterString = String.raw`(?!\G)(?<=["'\x60#])`;
  const tagged = (begin: string, scope: string) => ({
    begin: `${begin}(?=${host.opener})`,
    end: afterString,
    beginCaptures: { 0: { name: scope } },
    patterns: [string],
  });
  const onLineBefore = {
    begin: String.raw`${name === "python" ? "#" : "//"}\s*language=${tag}\s*$`,
    end: `${afterString}|^(?!.*${host.opener})`,
    beginCaptures: { 0: { name: "comment.line" } },
    patterns: [string, { match: `(?:(?!${host.opener}).)+`, captures: { 0: { patterns: [{ include: "$base" }] } } }],
  };
  return [
    onLineBefore,
    ...(name === "python" ? [] : [tagged(String.raw`/\*\s*${tag}\s*\*/\s*`, "comment.block")]),
    ...(name === "javascript" ? [tagged(String.raw`(?<![\w.$])${tag}`, "entity.name.function")] : []),
    ...(name === "cpp" ? [{ ...string, begin: String.raw`\bR"(${tag})\(` }] : []),
  ];
}

function plainRule(language: Language, host: Host): object {
  return {
    begin: String.raw`(?:^|(?<=["'\x60(]))(?=\s*(?://\s*(?i:${language})\b|${FIRST_LINES[language]}))`,
    end: `(?=${host.anyCloser})`,
    name: embedded(language),
    patterns: body(language, host),
  };
}

function scriptElement(language: Language): object {
  const type = language === "glsl" ? "x-shader|glsl" : language;
  const tag = { name: "entity.name.tag.html" };
  const closer = "</script";
  return {
    begin: String.raw`<(script)\b([^<>]*\btype=[^<>\s]*(?:${type})[^<>]*)>`,
    end: String.raw`</(script)\s*>`,
    beginCaptures: { 1: tag, 2: { patterns: [{ include: "text.html.basic#attribute" }] } },
    endCaptures: { 1: tag },
    contentName: embedded(language),
    patterns: body(language, { anyCloser: closer, holes: [], holeStart: "(?!)" }),
  };
}

export interface Injection {
  injectTo: string[];
  grammar: { scopeName: string; injectionSelector: string; patterns: object[] };
}

function injection(name: string, injectTo: string[], places: string[], patterns: object[]): Injection {
  const injectionSelector = places.map((place) => `L:${place} -comment -meta.embedded.shader`).join(", ");
  return { injectTo, grammar: { scopeName: `shader.${name}`, injectionSelector, patterns } };
}

export const INJECTIONS: Injection[] = [
  ...Object.entries(HOSTS).flatMap(([name, host]) => [
    injection(
      `${name}.tagged`,
      host.scopes,
      ["source -string -meta.fstring"],
      LANGUAGES.flatMap((language) => taggedRules(language, name, host)),
    ),
    injection(
      `${name}.plain`,
      host.scopes,
      host.strings,
      LANGUAGES.map((language) => plainRule(language, host)),
    ),
  ]),
  injection("html", HTML, ["text.html -source -meta.tag"], [...LANGUAGES].reverse().map(scriptElement)),
];
