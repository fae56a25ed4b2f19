// The server under Pyodide, as the extension starts it, without an editor. These run on Windows too.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as lsp from "vscode-languageserver-protocol/node";
import { locateServer } from "../src/locate.ts";

const PATIENT = { timeout: 120_000 };
const home = realpathSync.native(mkdtempSync(join(tmpdir(), "shader-lsp-")));
const project = join(home, "Mes créations");
// Away from node_modules, which the installed extension lacks.
for (const folder of ["dist", "bundled"]) {
  const filter = (path: string) => !/\.py$/.test(path) || path.includes("shader_lsp");
  cpSync(join(import.meta.dirname, "..", folder), join(home, "extension", folder), { recursive: true, filter });
}

/** As VS Code spells it: the drive in lower case, and its colon escaped. */
function uriOf(name: string): string {
  const { href } = pathToFileURL(join(project, name));
  return href.replace(/^file:\/\/\/(\w):/, (_, drive) => `file:///${drive.toLowerCase()}%3A`);
}

function write(name: string, text: string | Buffer): void {
  mkdirSync(dirname(join(project, name)), { recursive: true });
  writeFileSync(join(project, name), text);
}

write("shader-lsp.toml", `include_dirs = ['${join(home, "engine")}']\n`);
write("../engine/Camera.hlsli", Buffer.from("\ufeffcbuffer Camera { float3 eye; float2 jitter; };\r\n", "utf16le"));
write("lib/Fog.hlsli", "float fog(float depth) { return exp(-depth); }\r\n");
write("lamps.wesl", "const power = 1.0;\n");
write("sky/closed.frag", "#version 450\n#ifdef HDR\nint a = bright;\n#endif\nvoid main() {}\n");
write(".editorconfig", "root = true\n[*]\nindent_style = tab\n");

const bundle = join(home, "extension/bundled");
const search = { serverSetting: "", pythonSetting: "", trustedFolder: undefined, path: "", onPassedOver() {} };
const { command, args, options } = await locateServer({ ...search, bundle });
const server = spawn(command, args, options);
const connection = lsp.createProtocolConnection(server.stdout, server.stdin);
const waiting = new Map<string, (diagnostics: lsp.Diagnostic[]) => void>();
let log = "";
server.stderr.on("data", (chunk) => {
  log += chunk;
});
server.on("close", () => connection.dispose());
connection.onNotification(lsp.PublishDiagnosticsNotification.type, ({ uri, version, diagnostics }) =>
  waiting.get(`${uri} ${version}`)?.(diagnostics),
);
connection.listen();
after(() => {
  server.kill();
  rmSync(home, { recursive: true, maxRetries: 10 });
});

/** A closed file has no version. */
function diagnostics(name: string, version: number | undefined): Promise<lsp.Diagnostic[]> {
  return new Promise((resolve) => waiting.set(`${uriOf(name)} ${version}`, resolve));
}

async function errors(name: string, version: number | undefined): Promise<unknown[]> {
  return (await diagnostics(name, version)).filter(({ severity }) => severity === 1).map(({ code }) => code);
}

function open(name: string, languageId: string, text: string): void {
  const textDocument = { uri: uriOf(name), languageId, version: 0, text };
  void connection.sendNotification(lsp.DidOpenTextDocumentNotification.type, { textDocument });
}

function change(name: string, version: number, text: string): void {
  const params = { textDocument: { uri: uriOf(name), version }, contentChanges: [{ text }] };
  void connection.sendNotification(lsp.DidChangeTextDocumentNotification.type, params);
}

function at(name: string, line: number, character: number): lsp.TextDocumentPositionParams {
  return { textDocument: { uri: uriOf(name) }, position: { line, character } };
}

const LIT = `#include "camera.hlsli"\n#include "LIB\\fog.hlsli"\nfloat main() : SV_Target { return fog(jitter.x); }\n`;
const capabilities = { textDocument: { publishDiagnostics: { versionSupport: true, codeDescriptionSupport: true } } };
await connection
  .sendRequest(lsp.InitializeRequest.type, { processId: null, rootUri: uriOf(""), capabilities })
  .catch(() => assert.fail(log));
await connection.sendNotification(lsp.InitializedNotification.type, {});

test("includes are found by an absolute folder, by backslashes and in another case", PATIENT, async () => {
  open("lit.hlsl", "hlsl", LIT);
  assert.deepEqual(await diagnostics("lit.hlsl", 0), []);
  change("lit.hlsl", 1, LIT.replace("jitter.x", "jitter.z"));
  assert.deepEqual(await errors("lit.hlsl", 1), ["invalid-swizzle"]);
  change("lit.hlsl", 2, LIT);
});

test("hover, completion and the picture answer", PATIENT, async () => {
  const hover = await connection.sendRequest(lsp.HoverRequest.type, at("lit.hlsl", 2, 40));
  assert.match(JSON.stringify(hover), /offset\W+16/i);
  const completion = await connection.sendRequest(lsp.CompletionRequest.type, at("lit.hlsl", 2, 40));
  assert.match(JSON.stringify(completion), /"jitter"/);
  const picture = { command: "shaderLsp.layoutPicture", arguments: [{ uri: uriOf("lit.hlsl") }] };
  assert.match(JSON.stringify(await connection.sendRequest(lsp.ExecuteCommandRequest.type, picture)), /"Camera"/);
});

test("a rename reaches a closed include, under the name that it has on disk", PATIENT, async () => {
  const edit = await connection.sendRequest(lsp.RenameRequest.type, { ...at("lit.hlsl", 2, 35), newName: "haze" });
  assert.deepEqual(Object.keys(edit?.changes ?? {}).sort(), [uriOf("lib/Fog.hlsli"), uriOf("lit.hlsl")]);
});

test("an include that changes on disk is noticed", PATIENT, async () => {
  write("lib/Fog.hlsli", "float mist(float depth) { return depth; }\n");
  while ((await errors("lit.hlsl", 2)).length === 0) {}
  assert.match(JSON.stringify(await connection.sendRequest(lsp.HoverRequest.type, at("lit.hlsl", 2, 40))), /jitter/);
});

test("every language is served", PATIENT, async () => {
  const shaders = [
    ["a.frag", "glsl", "#version 450\nvoid main() { float x = nope; }"],
    [
      "a.js",
      "javascript",
      "const a = /* wgsl */ `fn f() -> f32 { return nope; }\\n@compute @workgroup_size(1) fn g() {}`;",
    ],
    ["a.cpp", "cpp", 'auto a = R"(#version 450\nvoid main() { float x = nope; })";'],
    ["a.py", "python", 'A = """#version 450\nvoid main() { float x = nope; }"""'],
    ["a.rs", "rust", 'const A: &str = "#version 450\nvoid main() { float x = nope; }";'],
    ["a.wgsl", "wgsl", "fn f() -> f32 { return nope; }"],
    ["a.wesl", "wgsl", "import super::lamps::power;\nfn f() -> f32 { return power * nope; }"],
    ["a.shader", "shaderlab", 'Shader "A" { SubShader { Pass {\nHLSLPROGRAM\nstatic float x = nope;\nENDHLSL\n} } }'],
    ["a.gdshader", "gdshader", "shader_type spatial;\nvoid fragment() { ALPHA = nope; }"],
  ] as const;
  for (const [name, language, text] of shaders) {
    open(name, language, text);
    assert.deepEqual(await errors(name, 0), ["undeclared-name"]);
  }
});

test("the workspace is checked, and a file is formatted", PATIENT, async () => {
  const found = errors("sky/closed.frag", undefined);
  const check = { command: "shaderLsp.checkWorkspace", arguments: [{ allBranches: true }] };
  await connection.sendRequest(lsp.ExecuteCommandRequest.type, check);
  assert.deepEqual(await found, ["undeclared-name"]);
  open("messy.frag", "glsl", "#version 450\nvoid main() {\nreturn;\n}\n");
  const params = { textDocument: { uri: uriOf("messy.frag") }, options: { tabSize: 4, insertSpaces: true } };
  const edits = await connection.sendRequest(lsp.DocumentFormattingRequest.type, params);
  assert.match(edits?.[0]?.newText ?? "", /^\t/);
});

test("an outside compiler is run", { ...PATIENT, skip: process.platform === "win32" }, async () => {
  open("b.frag", "glsl", "#version 450\nlayout(location = 0) out float shade;\nvoid main() { shade = 1.0; }");
  const view = { command: "shaderLsp.view", arguments: [{ uri: uriOf("b.frag"), view: "compiler" }] };
  assert.match((await connection.sendRequest(lsp.ExecuteCommandRequest.type, view)).text, /Name .*"shade"/);
});

test("a request and an edit get through while a long analysis runs", PATIENT, async () => {
  const functions = Array.from({ length: 20_000 }, (_, n) => `float f${n}(float x) { return x * ${n}.0; }\n`);
  let wasFinished = false;
  void diagnostics("long.frag", 0).then(() => {
    wasFinished = true;
  });
  open("long.frag", "glsl", `#version 450\n${functions.join("")}`);
  for (let round = 0; round < 5; round++) {
    assert.ok(await connection.sendRequest(lsp.HoverRequest.type, at("lit.hlsl", 2, 40)));
  }
  change("long.frag", 1, "#version 450\nfloat x = nope;");
  assert.deepEqual(await errors("long.frag", 1), ["undeclared-name"]);
  assert.equal(wasFinished, false);
});

test("code that nests deeply does not end the server", PATIENT, async () => {
  const bodies = [`1.0${" + x".repeat(3000)}`, `${"abs(".repeat(2000)}x${")".repeat(2000)}`, `${"- ".repeat(60_000)}x`];
  const found = [];
  for (const [n, body] of bodies.entries()) {
    open(`deep${n}.frag`, "glsl", `#version 450\nfloat f(float x) { return ${body}; }`);
    found.push(await errors(`deep${n}.frag`, 0));
  }
  assert.deepEqual(found, [[], [], ["limit-exceeded"]]);
});

test("it exits when it is told to, with nothing in its log", PATIENT, async () => {
  await connection.sendRequest(lsp.ShutdownRequest.type);
  void connection.sendNotification(lsp.ExitNotification.type);
  assert.deepEqual(await once(server, "close"), [0, null]);
  assert.equal(log, "");
});
