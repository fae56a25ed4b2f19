// Diagnostics, hovers, views and the status bar, with the bundled server.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Editor, eventually } from "./editor.ts";

const SHORT = "#version 450\nout vec4 color;\nvoid main() {\n  color = vec4(7.0);\n  discard;\n}\n";
const editor = new Editor();
const linked = async (name: string) => (await editor.linkedLinesOf(name)).map((line) => line.trim());

before(() =>
  editor.start("mistakes.frag", {
    files: {
      "edited.frag": SHORT,
      "a+é.frag": SHORT,
      "legacy.fs": `// A licence comes first.\n${SHORT}`,
      "sized.frag": "#version 450\nlayout(std140) uniform U { vec4 v[COUNT]; };\nvoid main() {}\n",
      "wrong.hlsl": "float f() { return far; }\n",
      "wrong.wgsl": "const x = far;\n",
      "wrong.gdshader": "shader_type fog; const int x = far;\n",
      "lit/shader-lsp.toml": "[variants.day]\n[variants.night]\ndefines = { NIGHT = 1 }\n",
      "lit/sky.frag": `${SHORT}#include "sky.glsl"\n`.replace(
        "\n",
        "\n#extension GL_GOOGLE_include_directive : require\n",
      ),
      "lit/sky.glsl": "#ifdef NIGHT\nfloat moon = missing;\n#endif\n",
      ".vscode/settings.json": "{}",
      "called.frag": "#version 450\nfloat blend(float low, float high) { return low; }\nvoid main() {\n\n}\n",
      "blocks.frag":
        "#version 450\nlayout(std140) uniform A {\n  float a;\n};\nlayout(std140) uniform B { vec3 b; };\nvoid main() {}\n",
      "wasteful.frag":
        "#version 450\nlayout(std140) uniform W {\n  float a;\n  vec4 b;\n  float c;\n};\nvoid main() {}\n",
      "entries.hlsl": "float4 Sky() : SV_Target { return 0; }\nfloat4 Sea() : SV_Target { return 1; }\n",
      "far/away/noise.hlsli": "float noise();\n",
      "sky/guessing.hlsl": '#include "noise.hlsli"\n#include "missing.hlsli"\n',
      "staged.frag": "#version 450\nfloat depth() { return gl_FragCoord.z; }\nvoid main() {}\n",
    },
  }),
);
after(() => editor.stop());

test("the bundled server underlines a mistake", async () => {
  await editor.pane("mistakes.frag").locator(".squiggly-error").first().waitFor();
  await (await editor.hoverAt(10, 20)).getByText("undeclared-name").waitFor();
  await eventually(() => assert.match(editor.log, /Starting .*python\S* -I .*bundled --stdio/));
});

test("a hover gives a member's offset, and a block's table", async () => {
  await editor.open("lighting.frag");
  const member = await editor.hoverAt(15, 12);
  await member.getByText("offset 64").waitFor();
  assert.match(await member.innerText(), /vec3 aligns to 16; 12 bytes of padding before it/);
  const block = await editor.hoverAt(12, 47);
  await eventually(async () => assert.match(await block.innerText(), /272 bytes.*ambient\s+vec3\s+64\s+12/s));
});

test("a view opens beside its source, is read-only, and follows edits", async () => {
  await editor.open("edited.frag");
  await editor.command("Shader: Show Intermediate Tree");
  await editor.expectLine("edited.frag.tree", /7\.000000/);
  await editor.insertAt(4, 16, "2.0 * ");
  await editor.expectLine("edited.frag.tree", /14\.000000/);
  await editor.pane("edited.frag.tree").getByText("Branch").click();
  await editor.page.keyboard.type("x");
  await editor.page.getByText("Cannot edit in read-only editor").first().waitFor();
});

test("the cursor in either pane marks the lines of the other", async () => {
  await editor.open("a+é.frag");
  await editor.command("Shader: Show Preprocessed");
  await editor.expectLine("a+é.frag.preprocessed", /discard/);
  await editor.moveTo(4, 3);
  await eventually(async () => assert.deepEqual(await linked("a+é.frag.preprocessed"), ["color = vec4(7.0);"]));
  await editor.pane("a+é.frag.preprocessed").getByText("discard").click();
  await eventually(async () => assert.deepEqual(await linked("a+é.frag"), ["discard;"]));
  assert.deepEqual(await linked("a+é.frag.preprocessed"), []);
});

// Before the compiler's view is used: the palette would then offer that one first, under the same words.
test("the SPIR-V view scrolls to the instructions of a line", async () => {
  await editor.open("lighting.frag");
  await editor.command("Shader: Show SPIR-V");
  await editor.expectLine("lighting.frag.spirv", /Op[A-Z]/);
  await editor.moveTo(editor.read("lighting.frag").split("smoothstep")[0]?.split("\n").length ?? 0, 1);
  await eventually(async () => assert.match((await linked("lighting.frag.spirv")).join("\n"), /SmoothStep/));
});

for (const [title, view, store] of [
  ["IR", "ir", "store"],
  ["SPIR-V", "spirv", "OpStore"],
  ["SPIR-V from Your Compiler", "compiler", "Store"],
] as const) {
  test(`the view ${view} is linked to the source both ways, and has its own colours`, async () => {
    const name = `a+é.frag.${view}`;
    await editor.open("a+é.frag");
    await editor.command(`Shader: Show ${title}`);
    await editor.expectLine(name, /main/);
    await editor.moveTo(4, 3);
    await eventually(async () => assert.match((await linked(name)).join("\n"), new RegExp(`${store} .*color`)));
    await editor
      .pane(name)
      .locator(".view-line", { hasText: new RegExp(`\\b${store}\\s.*color`) })
      .click();
    await eventually(async () => assert.deepEqual(await linked("a+é.frag"), ["color = vec4(7.0);"]));
    await editor.page
      .locator('[id="status.editor.mode"]')
      .getByText(/Shader IR|SPIR-V Listing/)
      .waitFor();
  });
}

test("signature help marks the argument being typed", async () => {
  await editor.open("called.frag");
  await editor.moveTo(4, 1);
  await editor.page.keyboard.type("blend(1.0,");
  await editor.page.locator(".parameter-hints-widget .parameter.active").getByText("float high").waitFor();
});

test("host code opens read-only, for each block, from a code action and from the palette", async () => {
  await editor.open("blocks.frag");
  await editor.moveTo(3, 3);
  await editor.codeAction("Show 'A' as Rust");
  await editor.expectLine("A.rs", /struct A/);
  await editor.insertAt(3, 1, "float added;");
  await editor.expectLine("A.rs", /added/);
  await editor.moveTo(1, 1);
  await editor.command("Shader: Show Block as Host Code");
  await editor.entry("B").click();
  await editor.entry("Rust").click();
  await editor.expectLine("B.rs", /struct B/);
  await editor.page.locator(".tab").getByText("A.rs").waitFor();
  await editor
    .pane("B.rs")
    .locator(".view-line", { hasText: /struct\sB/ })
    .click();
  await editor.page.locator('[id="status.editor.mode"]').getByText("Rust").waitFor();
  await editor.page.keyboard.type("x");
  await editor.page.getByText("Cannot edit in read-only editor").first().waitFor();
});

test("the preview of a reordering opens ticked, so that Apply changes the block", async () => {
  await editor.open("wasteful.frag");
  await editor.moveTo(2, 24);
  await editor.codeAction("Reorder 'W'");
  await editor.page.locator(".part.panel").getByRole("button", { name: "Apply" }).click();
  await editor.expectLine("wasteful.frag", /vec4 b;\s+float a;\s+float c;/);
});

test("the status bar offers the language's targets, and the entry points", async () => {
  await editor.open("entries.hlsl");
  await editor.status.getByText("HLSL").click();
  await editor.entry("Target").click();
  await editor.entry("Vulkan").waitFor();
  assert.equal(await editor.entry("WebGPU").count(), 0);
  await editor.entry("Vulkan").click();
  await editor.status.getByText("Vulkan").click();
  await editor.entry("Entry point").click();
  await editor.entry("Sea").click();
  await editor.status.getByText("Vulkan · Sea").waitFor();
});

test("the status bar says what was not checked, and what was guessed", async () => {
  await editor.open("guessing.hlsl");
  await editor.status.getByText("partly checked · 1 include guessed").hover();
  await editor.page.getByText("noise.hlsli is far/away/noise.hlsli").waitFor();
});

test("a change of settings reaches the server and its views", async () => {
  await editor.open("sized.frag");
  await editor.command("Shader: Show Layout as Text");
  await editor.expectLine("sized.frag.layout", /U: uniform block/);
  editor.write(".vscode/settings.json", '{ "shaderLsp.defines": { "COUNT": "5" } }');
  await editor.expectLine("sized.frag.layout", /80 bytes/);
});

test("a file with F#'s extension is GLSL if it has a #version line", async () => {
  await editor.open("legacy.fs");
  await editor.status.getByText("GLSL · fragment").waitFor();
});

test("the status bar changes the stage, and the choice outlasts a restart", async () => {
  await editor.open("staged.frag");
  await editor.status.getByText("GLSL · fragment").click();
  await editor.entry("Stage").click();
  await editor.entry("vertex").click();
  const mistake = editor.pane("staged.frag").locator(".squiggly-error").first();
  await mistake.waitFor();

  await editor.command("Shader: Restart Server");
  await eventually(() => assert.equal(editor.log.match(/Starting/g)?.length, 2));
  await mistake.waitFor();
  await editor.status.getByText("GLSL · vertex").click();
  await editor.entry("Stage").click();
  await editor.entry("Automatic").click();
  await editor.status.getByText("GLSL · fragment").waitFor();
  await mistake.waitFor({ state: "detached" });
});

test("the status bar offers a header's includers and variants", async () => {
  await editor.open("sky.glsl");
  await editor.status.getByText("in sky.frag · day").click();
  await editor.entry("Variant").click();
  await editor.entry("night").click();
  await editor.pane("sky.glsl").locator(".squiggly-error").first().waitFor();
  await editor.status.getByText("in sky.frag · night").click();
  await editor.entry("Checked as part of").click();
  await editor.entry("no other file").click();
  await editor.status.filter({ hasText: "night", hasNotText: "sky.frag" }).waitFor();
});

test("the status bar changes the language, for the editor too", async () => {
  await editor.open("wrong.hlsl");
  await editor.status.getByText("HLSL").click();
  await editor.entry("Language").click();
  await editor.entry("GLSL").click();
  await editor.page.locator('[id="status.editor.mode"]').getByText("GLSL").waitFor();
  await editor.status.getByText("GLSL").click();
  await editor.entry("Language").click();
  await editor.entry("Automatic").click();
  await editor.status.getByText("HLSL").waitFor();
});

for (const [name, column] of [
  ["wrong.hlsl", 21],
  ["wrong.wgsl", 12],
  ["wrong.gdshader", 33],
] as const) {
  test(`${name} is checked`, async () => {
    await editor.open(name);
    await editor.pane(name).locator(".squiggly-error").first().waitFor();
    await (await editor.hoverAt(1, column)).getByText("undeclared-name").waitFor();
  });
}

test("the log opens, and holds no error", async () => {
  await editor.command("Shader: Show Log");
  await editor.page.locator(".part.panel").getByText("[info]").first().waitFor();
  assert.doesNotMatch(editor.log, /\[error\]/);
});

test("a wrong server setting is reported, and mending it brings the server back", async () => {
  await editor.open("lighting.frag");
  editor.write(".vscode/settings.json", '{ "shaderLsp.server.python": "no-such-python" }');
  await editor.notices.getByText("names no-such-python").waitFor();
  await editor.status.getByText("Shader LSP").waitFor();
  editor.write(".vscode/settings.json", "{}");
  await editor.status.getByText("GLSL").waitFor();
});
