import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { test } from "node:test";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import which from "which";
import colours from "../../tests/editors/colours.json" with { type: "json" };
import manifest from "../package.json" with { type: "json" };
import { INJECTIONS } from "../scripts/string-grammars.ts";

await oniguruma.loadWASM(readFileSync(new URL(import.meta.resolve("vscode-oniguruma/release/onig.wasm"))));
const EXTENSIONS = join(dirname(which.sync("code-server")), "../share/code-server/lib/vscode/extensions");
const readJson = (path: string | URL) => JSON.parse(readFileSync(path, "utf8"));
const builtIn = new Map<string, string>();
for (const path of globSync(join(EXTENSIONS, "*/package.json"))) {
  for (const grammar of readJson(path).contributes?.grammars ?? []) {
    builtIn.set(grammar.scopeName, join(dirname(path), grammar.path));
  }
}
const ours = manifest.contributes.grammars;
const options: textmate.RegistryOptions = {
  onigLib: Promise.resolve(oniguruma),
  getInjections: (scope) => ours.filter((each) => each.injectTo?.includes(scope)).map((each) => each.scopeName),
  async loadGrammar(scope) {
    const made = INJECTIONS.find(({ grammar }) => grammar.scopeName === scope)?.grammar;
    const own = ours.find((each) => each.scopeName === scope)?.path;
    const path = own ? new URL(`../${own}`, import.meta.url) : builtIn.get(scope);
    return made ? JSON.parse(JSON.stringify(made)) : path && readJson(path);
  },
};

/** Each token's text, with its scopes from the outermost. */
async function tokensOf(scope: string, source: string): Promise<[string, string[]][]> {
  const grammar = await new textmate.Registry(options).loadGrammar(scope); // so no test loads what another needs
  assert.ok(grammar);
  let state = textmate.INITIAL;
  return source.split("\n").flatMap((line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    state = ruleStack;
    return tokens.map((each): [string, string[]] => [line.slice(each.startIndex, each.endIndex).trim(), each.scopes]);
  });
}

/** Each key is the whole text of a token, and its value is how the token's innermost scope starts. */
async function check(language: string, source: string, wanted: Record<string, string>): Promise<void> {
  const found = new Map((await tokensOf(`source.${language}`, source)).map(([text, all]) => [text, all.at(-1)]));
  for (const [text, scope] of Object.entries(wanted)) {
    assert.ok(found.get(text)?.startsWith(scope), `${text} is ${found.get(text)}, not ${scope}`);
  }
}

test("GLSL", () =>
  check(
    "glsl",
    `#version 450 core
     #include "a.glsl"
     layout(std140, binding = max(1, slot)) uniform Camera { f16vec3 eye; };
     // goes \\
        further
     void main() { gl_Position = texture2D(image, 1.5e-3lf) * 0xFFu * .5; }`,
    {
      "#version": "keyword.control.directive",
      '"a.glsl"': "string",
      binding: "entity.other.attribute-name",
      slot: "variable",
      Camera: "entity.name.type",
      f16vec3: "storage.type",
      further: "comment",
      gl_Position: "variable.language",
      texture2D: "entity.name.function",
      "1.5e-3lf": "constant.numeric",
      "0xFFu": "constant.numeric",
      ".5": "constant.numeric",
    },
  ));

test("GLSL after an unclosed layout", () => check("glsl", "layout(std140;\nfloat a, b;", { b: "variable" }));

test("WGSL", () =>
  check(
    "wgsl",
    `/* a /* b */ still */
     @group(0) var<storage, read_write> größe: array<vec3f>;
     fn shade(t: texture_depth_2d_array) -> Light { return 0x1.8p3f; }`,
    {
      still: "comment",
      "@group": "entity.other.attribute-name",
      storage: "storage.modifier",
      read_write: "storage.modifier",
      größe: "variable",
      vec3f: "storage.type",
      shade: "entity.name.function",
      texture_depth_2d_array: "storage.type",
      Light: "entity.name.type",
      "0x1.8p3f": "constant.numeric",
    },
  ));

test("Godot", () =>
  check(
    "gdshader",
    `shader_type spatial;
     render_mode unshaded, // why
       cull_back;
     #include "res://a.gdshaderinc"
     instance uniform vec4 tint : source_color, hint_range(0.5, 1u);
     void fragment() { ALBEDO = hint_of_mine; }`,
    {
      shader_type: "keyword",
      spatial: "support.constant",
      "// why": "comment",
      cull_back: "support.constant",
      '"res://a.gdshaderinc"': "string",
      instance: "storage.modifier",
      vec4: "storage.type",
      source_color: "entity.other.attribute-name",
      hint_range: "entity.other.attribute-name",
      "1u": "constant.numeric",
      fragment: "entity.name.function",
      ALBEDO: "variable.other.constant",
      hint_of_mine: "variable.other.gdshader",
    },
  ));

test("the tree view", () =>
  check("shader-tree", "0:4  Function Definition: main( ( global void)\n0:5    'uv' ( in float)\n0:5      7.000000", {
    "0:4": "comment",
    main: "entity.name.function",
    "'uv'": "variable",
    "( in float)": "storage.type",
    "7.000000": "constant.numeric",
  }));

test("the layout view, and the tables in hovers", () =>
  check(
    "shader-layout",
    "Step: uniform block\n  member  type  offset  size\ngravity  mat2 row-major  16  32\n(padding)  4  12",
    {
      Step: "entity.name.type",
      gravity: "variable",
      "mat2 row-major": "storage.type",
      "16": "constant.numeric",
      "(padding)  4  12": "comment",
    },
  ));

test("the IR view", () =>
  check(
    "shader-ir",
    "  age:f32 @offset(12)\n  %4:ptr<in, vec3<u32>> = access %id, 0i\n  store %4\n    true:\n      ret",
    {
      age: "variable.other.member",
      "@offset": "entity.other.attribute-name",
      "ptr<in, vec3<u32>>": "entity.name.type",
      access: "entity.name.function",
      store: "entity.name.function",
      "0i": "constant.numeric",
      true: "keyword.control",
      ret: "keyword.control",
    },
  ));

test("the SPIR-V view", () =>
  check("shader-spirv", '%v4 = OpTypeVector %float 4 ; four\nOpName %main "a;b"', {
    "%v4": "variable",
    OpTypeVector: "storage.type",
    "; four": "comment",
    '"a;b"': "string",
  }));

test("glslang's own listing", () =>
  check(
    "shader-spirv",
    "// Version\n              12:    8(fvec4) Load 11\n                              Source GLSL 450",
    {
      "// Version": "comment",
      Load: "entity.name.function",
      Source: "entity.name.function",
      GLSL: "variable",
    },
  ));

const SCOPES: Record<string, string> = {
  ".py": "source.python",
  ".rs": "source.rust",
  ".html": "text.html.derivative",
  ".shader": "source.shaderlab",
  ".fx": "source.hlsl",
  ".wesl": "source.wgsl",
};

for (const { file, text, types, directives, host } of colours) {
  test(`the colours of ${file}`, async () => {
    const tokens = await tokensOf(SCOPES[extname(file)] ?? `source${extname(file)}`, text);
    const scopesOf = (word: string) => tokens.find(([each]) => each.includes(word))?.[1].join(" ") ?? "";
    for (const word of types) {
      assert.match(scopesOf(word), /(storage|support)\.type\S*$/, word);
    }
    for (const word of directives ?? []) {
      assert.match(scopesOf(word), /keyword\.control\.directive\S*$/, word);
    }
    for (const word of host ?? []) {
      assert.doesNotMatch(scopesOf(word), /^$|embedded\.shader|[gh]lsl|wgsl/, word);
    }
  });
}

test("the manifest injects each grammar for strings where it belongs", () => {
  const listed = ours.filter(({ path }) => path.startsWith("dist/")).map((each) => [each.scopeName, each.injectTo]);
  assert.deepEqual(
    listed,
    INJECTIONS.map((each) => [each.grammar.scopeName, each.injectTo]),
  );
});
