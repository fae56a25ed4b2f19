// Shaders in the strings of host code, the settings file, and the walkthrough.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Editor, eventually } from "./editor.ts";

const SHADER = "#version 330\nlayout(std140) uniform Sun { float power; vec3 tint; };\nvoid main() { tint.q;\n\n}";
const SECOND = "const sky = wgsl`\n@compute @workgroup_size(1) fn clear() {}`;";
const editor = new Editor();

before(() =>
  editor.start("plain.js", {
    isHost: true,
    files: {
      "plain.js": "const answer = 42;\n",
      "sun.js": `const é = /* glsl */ \`${SHADER}\`;\nlet   count = 1; count++;\n${SECOND}\n`,
      "sun.py": `é = """${SHADER}"""\n`,
      ".vscode/settings.json": "{}",
    },
  }),
);
after(() => editor.stop());

test("host code starts no server until a shader is typed into it", async () => {
  await editor.expectNoServer();
  await editor.command("Shader: Show Log");
  await editor.page.locator(".part.panel").getByText("is active").waitFor();
  await editor.command("View: Toggle Panel Visibility");
  await editor.switchTo("plain.js");
  await editor.insertAt(2, 1, "const b = glsl`void main() { float x = true; }`;");
  await editor.pane("plain.js").locator(".squiggly-error").first().waitFor();
});

for (const name of ["sun.js", "sun.py"]) {
  test(`a string in ${name} has diagnostics, hovers, completion, rename and the views`, async () => {
    await editor.open(name);
    await editor.pane(name).locator(".squiggly-error").first().waitFor();
    await (await editor.hoverAt(2, 49)).getByText("offset 16").waitFor();
    await editor.renameAt(2, 49, "shade");
    await editor.expectLine(name, /shade\.q/);
    await editor.command("Shader: Show Layout as Text");
    await editor.expectLine(`${name}.layout`, /shade\s+vec3\s+16/);
    await editor.insertAt(4, 1, "smooths");
    await editor.page.keyboard.press("Control+Space");
    await editor.page.locator(".suggest-widget .monaco-list-row", { hasText: "smoothstep" }).first().waitFor();
    await editor.page.keyboard.press("Escape");
  });
}

test("outside the strings, the host's own server renames and formats", async () => {
  await editor.open("sun.js");
  await editor.renameAt(6, 8, "total");
  await editor.expectLine("sun.js", /total\+\+/);
  await editor.command("Format Document");
  await editor.expectLine("sun.js", /^let total/m);
});

test("the status item follows the cursor from one string to another", async () => {
  await editor.moveTo(2, 1);
  await editor.status.getByText("GLSL").waitFor();
  await editor.moveTo(8, 30);
  await editor.status.getByText("sky · WGSL").waitFor();
});

test("the setting turns it off", async () => {
  editor.write(".vscode/settings.json", JSON.stringify({ "shaderLsp.embedded": false }));
  await editor.status.waitFor({ state: "hidden" });
  await eventually(async () => assert.equal(await editor.pane("sun.js").locator(".squiggly-error").count(), 0));
});

test("shader-lsp.toml has completion", async () => {
  editor.write("shader-lsp.toml", "");
  await editor.open("shader-lsp.toml");
  await editor.page.keyboard.type("matrix");
  await editor.page.keyboard.press("Control+Space");
  await editor.page.locator(".suggest-widget .monaco-list-row", { hasText: "matrix_order" }).waitFor();
  await editor.page.keyboard.press("Escape");
});

test("the walkthrough ends with a layout hover", async () => {
  await editor.closeAll();
  await editor.command("Welcome: Open Walkthrough...");
  await editor.entry("Get Started with Shader LSP").click();
  await editor.page.getByRole("button", { name: "Open an Example" }).click();
  await editor.page.locator(".squiggly-error").first().waitFor();
  await editor.page.getByText("See a block's memory").click();
  await editor.page.getByRole("button", { name: "Show Memory Layout" }).first().click();
  await editor.picture.getByText("direction").first().waitFor();
  await editor.page.getByText("Hover for an offset").click();
  await editor.page.getByRole("button", { name: "Show the Hover" }).click();
  await editor.page.locator(".monaco-hover:visible").getByText("offset 16").waitFor();
  assert.doesNotMatch(editor.log, /\[error\]/);
});
