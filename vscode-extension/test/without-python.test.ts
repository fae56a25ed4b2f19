// The .vsix by itself: on a machine with no Python, the server runs under Pyodide.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { Editor, eventually } from "./editor.ts";

const editor = new Editor();
before(() => editor.start("mistakes.frag", { lacksPython: true }));
after(() => editor.stop());

test("the .vsix is at most 20 MB", () => {
  assert.ok(statSync(join(import.meta.dirname, "../shader-lsp.vsix")).size <= 20e6);
});

test("a mistake is underlined, and the status item and the log say what runs", async () => {
  await editor.pane("mistakes.frag").locator(".squiggly-error").first().waitFor();
  await editor.status.getByText("Pyodide").waitFor();
  await eventually(() => assert.match(editor.log, /Starting the bundled server under Pyodide/));
});

test("a layout hover, completion and the picture", async () => {
  await editor.open("lighting.frag");
  await (await editor.hoverAt(15, 12)).getByText("offset 64").waitFor();
  await editor.command("Shader: Show Memory Layout");
  await editor.picture.getByText("cascadeSplits").first().waitFor();
  editor.write("typed.frag", "#version 450\nstruct Lamp { float wattage; } lamp;\nvoid main() {\n\n}\n");
  await editor.open("typed.frag");
  await editor.moveTo(4, 1);
  await editor.page.keyboard.type("lamp.");
  await editor.page
    .locator(".suggest-widget .monaco-list-row:has(.codicon-symbol-field)")
    .getByText("wattage")
    .waitFor();
  await editor.page.keyboard.press("Escape");
});

test("a rename crosses an include", async () => {
  await editor.open("particle.glsl");
  await editor.renameAt(5, 12, "years");
  await eventually(() => assert.match(editor.read("particles.comp"), /\.years\b/));
  assert.doesNotMatch(editor.log, /\[error\]|Traceback/);
});
