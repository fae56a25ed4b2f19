// These run on Windows too, where the programs are batch files.

import assert from "node:assert/strict";
import fs, { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterEach, beforeEach, test } from "node:test";
import { locateServer, type Search } from "../src/locate.ts";
import { outputOf } from "../src/programs.ts";

const IS_WINDOWS = process.platform === "win32";

let home: string;
let passedOver: string[];
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), "shader-lsp-"));
  passedOver = [];
});
afterEach(() => rmSync(home, { recursive: true }));

/** It prints a version, and then its arguments. */
function program(name: string, version = "Python 3.11.0", exitStatus = 0): string {
  const path = join(home, IS_WINDOWS ? `${name}.bat` : name);
  const batch = `echo ${version}\r\necho %*\r\nexit /b ${exitStatus}\r\n`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, IS_WINDOWS ? batch : `#!/bin/sh\necho ${version}\necho "$@"\nexit ${exitStatus}\n`, {
    mode: 0o755,
  });
  return path;
}

function locate(search: Partial<Search> = {}) {
  const path = ["first", "second"].map((folder) => join(home, folder)).join(delimiter);
  const onPassedOver = (program: string) => passedOver.push(program);
  const usual = { serverSetting: "", pythonSetting: "", trustedFolder: home, path, bundle: home, onPassedOver };
  return locateServer({ ...usual, ...search });
}

async function command(search: Partial<Search> = {}): Promise<string> {
  return (await locate(search)).description;
}

const bundleOn = (python: string) => `${python} -I ${IS_WINDOWS ? "." : home} --stdio`;

test("the setting comes before PATH, and PATH before the bundle", async () => {
  const python = program("first/python3");
  assert.equal(await command(), bundleOn(python));
  const installed = program("second/shader-lsp");
  assert.equal(await command(), `${installed} --stdio`);
  const chosen = program("my tools/server");
  assert.equal(await command({ serverSetting: chosen }), `${chosen} --stdio`);
});

test("a server on PATH that does not run gives way to the bundle", async () => {
  const [broken, python] = [program("first/shader-lsp", "gone", 1), program("second/python")];
  assert.equal(await command(), bundleOn(python));
  assert.deepEqual(passedOver, [broken]);
});

test("a Python that is too old, or only an offer to install one, is passed over", async () => {
  program("first/python3", "Python 3.9.18");
  program("first/python", "Python was not found", 49);
  const newer = program("second/python3.12", "Python 3.12.1");
  assert.equal(await command(), bundleOn(newer));
});

test("a Python on which stat fails is found, as the Microsoft Store's must be", async (context) => {
  const python = program("first/python3");
  context.mock.method(fs.promises, "stat", () => Promise.reject(new Error("EACCES")));
  syncBuiltinESMExports();
  try {
    assert.equal(await command(), bundleOn(python));
  } finally {
    context.mock.restoreAll();
    syncBuiltinESMExports();
  }
});

test("a path with spaces and a shell's characters stays text", async () => {
  const launch = await locate({ serverSetting: program("R&D (x86) é!;^/server", "ours") });
  assert.deepEqual((await outputOf(launch))?.trim().split(/\s+/), ["ours", "--stdio"]);
});

test("Pyodide runs the bundle where there is no suitable Python, or if the setting asks for it", async () => {
  program("first/python", "Python 3.9.18");
  assert.equal((await locate()).command, process.execPath);
  program("second/python3");
  assert.equal((await locate()).isPyodide, undefined);
  assert.match(await command({ pythonSetting: "pyodide" }), /under Pyodide/);
});

test("a wrong setting is reported, and nothing else is run in its place", async () => {
  program("first/python3");
  await assert.rejects(locate({ serverSetting: "/no/such/server" }), /server\.path names .*no such program/);
  await assert.rejects(locate({ serverSetting: join(home, "first") }), /no such program/);
  await assert.rejects(locate({ pythonSetting: program("old/python", "Python 2.7") }), /not Python 3\.11 or later/);
});

test("a path into the workspace needs trust", async () => {
  const own = program(".venv/bin/shader-lsp");
  for (const serverSetting of [".venv/bin/shader-lsp", `\${workspaceFolder}/.venv/bin/shader-lsp`]) {
    assert.equal(await command({ serverSetting }), `${own} --stdio`);
    await assert.rejects(locate({ serverSetting, trustedFolder: undefined }), /folder that you trust/);
  }
});

test("relative folders on PATH are not searched", async () => {
  const before = process.cwd();
  process.chdir(dirname(program("first/shader-lsp")));
  try {
    assert.match(await command({ path: [".", "", "../first"].join(delimiter) }), /under Pyodide/);
  } finally {
    process.chdir(before);
  }
});
