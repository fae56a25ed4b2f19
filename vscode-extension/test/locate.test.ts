import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, relative } from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import { locateServer, type Search } from "../src/locate.ts";

let home: string;
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "shader-lsp-"));
});
afterEach(() => rmSync(home, { recursive: true }));

function program(name: string, exitStatus = 0): string {
  const path = join(home, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, `#!/bin/sh\nexit ${exitStatus}\n`, { mode: 0o755 });
  return path;
}

function locate(search: Partial<Search> = {}) {
  const path = ["first", "second"].map((folder) => join(home, folder)).join(delimiter);
  return locateServer({ serverSetting: "", pythonSetting: "", trustedFolder: home, path, bundle: home, ...search });
}

test("the setting comes before PATH, and PATH before the bundle", async () => {
  const python = program("first/python3");
  assert.deepEqual(await locate(), { command: python, args: ["-I", home, "--stdio"] });
  const installed = program("second/shader-lsp");
  assert.deepEqual(await locate(), { command: installed, args: ["--stdio"] });
  const chosen = program("my tools/server");
  assert.equal((await locate({ serverSetting: chosen })).command, chosen);
});

test("a Python that is too old is passed over", async () => {
  program("first/python3", 1);
  const newer = program("second/python3.12");
  assert.equal((await locate()).command, newer);
});

test("with no Python, the message says what to install", async () => {
  await assert.rejects(locate(), /needs Python 3\.11 or later.*Install it/);
});

test("a wrong setting is reported, and nothing else is run in its place", async () => {
  program("first/python3");
  await assert.rejects(locate({ serverSetting: "/no/such/server" }), /server\.path names .*no such program/);
  await assert.rejects(locate({ pythonSetting: program("old/python", 1) }), /not Python 3\.11 or later/);
});

test("a path into the workspace needs trust", async () => {
  const own = program(".venv/bin/shader-lsp");
  for (const serverSetting of [".venv/bin/shader-lsp", `\${workspaceFolder}/.venv/bin/shader-lsp`]) {
    assert.equal((await locate({ serverSetting })).command, own);
    await assert.rejects(locate({ serverSetting, trustedFolder: undefined }), /folder that you trust/);
  }
});

test("relative folders on PATH are not searched", async () => {
  const path = relative(process.cwd(), dirname(program("first/shader-lsp")));
  await assert.rejects(locate({ path }), /needs Python/);
});
