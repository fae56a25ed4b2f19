// Headers that open as C++, in a workspace with two roots.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Editor, eventually } from "./editor.ts";

const HEADER = `#ifdef __cplusplus
#include <glm/glm.hpp>
using vec3 = glm::aligned_vec3;
#endif
struct Lamp {
  float power;
  vec3 tint;
};
`;
const includer = (header: string) => `#version 450
#extension GL_GOOGLE_include_directive : require
#include "${header}"
layout(std140, binding = 0) uniform Lit { Lamp lamp; };
layout(location = 0) out vec4 color;
void main() { color = vec4(lamp.tint, lamp.power); }
`;
const SIZED = "#version 450\nlayout(std140) uniform U { vec4 v[COUNT * SCALE]; };\nvoid main() {}\n";
const scaled = `#extension GL_GOOGLE_include_directive : require\n#include "scale.glsl"\n`;
const root = (name: string, count: number) => ({
  [`${name}/.vscode/settings.json`]: JSON.stringify({
    "shaderLsp.defines": { COUNT: String(count) },
    "shaderLsp.includeDirs": [`\${workspaceFolder}/lib`],
  }),
  [`${name}/lib/scale.glsl`]: `#define SCALE ${count}\n`,
  [`${name}/${name}.frag`]: SIZED.replace("\n", `\n${scaled}`),
});
const editor = new Editor();

before(() =>
  editor.start("host_device.h", {
    roots: ["engine", "game"],
    settings: { "editor.inlayHints.enabled": "on" },
    files: {
      "engine/host_device.h": HEADER,
      "engine/lit.frag": includer("host_device.h"),
      "engine/main.cpp": '#include "host_device.h"\nvec3 tint_of(Lamp lamp) { return lamp.tint; }\n',
      "engine/window.h": "class Window {};\n",
      "game/late.py": HEADER,
      "game/late.frag": includer("late.py").replace('#include "late.py"', ""),
      ...root("engine", 2),
      ...root("game", 3),
    },
  }),
);
after(() => editor.stop());

test("a header that is opened first stays C++, and has offsets, references and symbols", async () => {
  await editor.status.getByText("in lit.frag").waitFor();
  await editor.page.locator('[id="status.editor.mode"]').getByText("C++").waitFor();
  await editor.expectLine("host_device.h", /tint;.*16/);
  const hover = await editor.hoverAt(7, 9);
  await hover.getByText("offset 16").first().waitFor();
  await hover.getByText("In C++:").waitFor();
  await editor.page.keyboard.press("Escape");
  await editor.command("References: Find All References");
  await editor.page.locator(".part.sidebar").getByText("2 results in 2 files").waitFor();
  assert.equal(await editor.pane("host_device.h").locator(".squiggly-error").count(), 0);
  await editor.command("Shader: Show Layout as Text");
  await editor.expectLine("host_device.h.layout", /tint\s+vec3\s+16/);
  await editor.open("window.h");
  await editor.status.waitFor({ state: "hidden" });
  await editor.quickOpen("#Lamp", "Lamp");
  await editor.pane("host_device.h").waitFor();
});

test("a rename is right in a header with an unsaved line, and says that host code names the member", async () => {
  await editor.open("host_device.h");
  await editor.insertAt(1, 1, "#pragma once\n");
  await editor.switchTo("lit.frag");
  await editor.renameAt(6, 34, "shade");
  await editor.expectLine("lit.frag", /lamp\.shade/);
  await editor.notices.getByText("main.cpp").waitFor();
  await editor.open("host_device.h");
  assert.equal(editor.read("engine/host_device.h"), `#pragma once\n${HEADER.replace("tint", "shade")}`);

  await editor.renameAt(7, 10, "watts");
  await eventually(() => assert.match(editor.read("engine/lit.frag"), /lamp\.shade, lamp\.watts/));
});

test("a rename is right in a file of any language that was unsaved before a shader included it", async () => {
  await editor.open("late.py");
  await editor.insertAt(1, 1, "// unsaved\n");
  await editor.switchTo("late.frag");
  await editor.insertAt(3, 1, '#include "late.py"');
  await editor.renameAt(6, 34, "shade");
  await editor.expectLine("late.frag", /lamp\.shade/);
  await editor.open("late.py");
  assert.equal(editor.read("game/late.py"), `// unsaved\n${HEADER.replace("tint", "shade")}`);
});

test("each root has its own settings", async () => {
  for (const [name, size] of [
    ["engine.frag", /\b64 bytes/],
    ["game.frag", /\b144 bytes/],
  ] as const) {
    await editor.open(name);
    await editor.command("Shader: Show Layout as Text");
    await editor.expectLine(`${name}.layout`, size);
  }
  editor.write("game/.vscode/settings.json", editor.read("game/.vscode/settings.json").replace('"3"', '"4"'));
  await editor.expectLine("game.frag.layout", /\b192 bytes/);
  assert.doesNotMatch(editor.log, /\[error\]/);
});
