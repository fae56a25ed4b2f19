// Work in a project: the engines' file types, defines, the workspace check, formatting, and moving a header.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Editor, eventually } from "./editor.ts";

const BRANCHED = "#version 450\n#if TAPS == 9\nint a = wide;\n#endif\n#ifdef HDR\nint b = bright;\n#endif\n";
const UNLIT = `Shader "Unlit" { SubShader { Pass {
HLSLPROGRAM
#pragma fragment frag
float4 frag() : SV_Target { return far; }
ENDHLSL
} } }
`;
const FILTER = "Filter (e.g. text, **/*.ts";
const editor = new Editor();

before(() =>
  editor.start("quake.shader", {
    isHost: true,
    settings: { "editor.formatOnType": true, "editor.quickSuggestions": false },
    files: {
      "quake.shader": "textures/base/wall\n{\n  surfaceparm nolightmap\n}\n",
      "unlit.shader": UNLIT,
      "stages.shader": "#shader vertex\n#version 330\nvoid main() { gl_Position = far; }\n",
      "old.fx": "float4 ps() : COLOR { return far; }\ntechnique T { pass { PixelShader = compile ps_2_0 ps(); } }\n",
      "wesl/wesl.toml": '[package]\nedition = "unstable_2025"\nroot = "."\n',
      "wesl/lights.wesl": "struct Lamp { power: f32 }\n",
      "wesl/scene.wesl": "import package::lights::Lamp;\nfn f(lamp: Lamp) -> f32 { return lamp.far; }\n",
      "branched.frag": BRANCHED,
      "closed.frag": "#version 450\nint a = plain;\n#ifdef FOG\nint b = foggy;\n#endif\nvoid main() {}\n",
      "messy.frag": "#version 450\nvoid main(){\nint a=1;\n\n}\n",
      "a-fog.hlsli": "float fog() { return 1; }\n",
      "foggy.hlsl": '#include "a-fog.hlsli"\nfloat main() : SV_Target { return fog(); }\n',
    },
  }),
);
after(() => editor.stop());

test("a .shader file that is not Unity's starts no server", () => editor.expectNoServer());

for (const [name, mode, line, column, code] of [
  ["unlit.shader", "ShaderLab", 4, 37, "undeclared-name"],
  ["stages.shader", "GLSL", 3, 30, "undeclared-name"],
  ["old.fx", "HLSL", 1, 31, "undeclared-name"],
  ["scene.wesl", "WGSL", 2, 40, "'Lamp'"],
] as const) {
  test(`${name} is ${mode}, and is checked`, async () => {
    await editor.open(name);
    await editor.page.locator('[id="status.editor.mode"]').getByText(mode).waitFor();
    const mistakes = editor.pane(name).locator(".squiggly-error");
    await eventually(async () => assert.equal(await mistakes.count(), 1));
    await (await editor.hoverAt(line, column)).getByText(code).first().waitFor();
  });
}

test("Format Document mends the file, and a semicolon its line", async () => {
  await editor.open("messy.frag");
  await editor.moveTo(3, 1);
  await editor.page.keyboard.press("Control+Shift+I");
  await editor.expectLine("messy.frag", /main\(\)\s\{\n\s{4}int\sa\s=\s1;/);
  await editor.insertAt(4, 1, "int b=a");
  await editor.page.keyboard.type(";");
  await editor.expectLine("messy.frag", /\n\s{4}int\sb\s=\sa;/);
});

test("renaming a header in the explorer updates its includes", async () => {
  await editor.open("foggy.hlsl");
  const explorer = editor.page.locator(".explorer-folders-view");
  await explorer.getByText("a-fog.hlsli", { exact: true }).click();
  await editor.page.keyboard.press("F2");
  await explorer.locator("input").fill("mist.hlsli");
  await editor.page.keyboard.press("Enter");
  await editor.page.locator(".monaco-dialog-box").getByRole("button", { name: "OK" }).click();
  await editor.switchTo("foggy.hlsl");
  await editor.expectLine("foggy.hlsl", /"mist\.hlsli"/);
});

test("saving a header shows the closed shader that it breaks", async () => {
  await editor.open("mist.hlsli");
  await editor.insertAt(1, 7, "no_");
  await editor.page.keyboard.press("Control+S");
  await editor.command("View: Focus Problems (Errors, Warnings, Infos)");
  await editor.page.getByPlaceholder(FILTER).fill("foggy.hlsl");
  await editor.page.locator(".markers-panel").getByText("'fog'").first().waitFor();
});

test("the status bar and an inactive branch set defines, and the workspace remembers them", async () => {
  await editor.open("branched.frag");
  await editor.status.getByText("GLSL").click();
  await editor.entry("Defines").click();
  await editor.page.getByText("The code tests TAPS, HDR.").waitFor();
  await editor.page.keyboard.type("TAPS=9 !FAST");
  await editor.page.keyboard.press("Enter");
  await editor.status.getByText("TAPS=9 !FAST").waitFor();
  await editor.page.locator(".squiggly-error").first().waitFor();
  await editor.moveTo(6, 1);
  await editor.codeAction("Check with HDR defined");
  await editor.page.locator(".squiggly-error").nth(1).waitFor();
  await editor.reload();
  await editor.status.getByText("TAPS=9 HDR !FAST").click();
  await editor.entry("Defines").click();
  await editor.page.getByText("The code tests TAPS, HDR.").waitFor();
  await editor.page.locator(".quick-input-box input").fill("");
  await editor.page.keyboard.press("Enter");
  await editor.status.filter({ hasText: "GLSL", hasNotText: "TAPS" }).waitFor();
  await editor.pane("branched.frag").locator(".squiggly-error").first().waitFor({ state: "detached" });
});

test("Check Workspace lists the faults of closed files, and of their inactive branches", async () => {
  const problems = editor.page.locator(".markers-panel");
  await editor.command("Shader: Check Workspace");
  await editor.notices.getByText(/Found \d+ errors/).waitFor();
  await editor.page.getByPlaceholder(FILTER).fill("closed.frag");
  await problems.getByText("'plain'").waitFor();
  assert.equal(await problems.getByText("'foggy'").count(), 0);
  await editor.command("Shader: Check Workspace in All Branches");
  await problems.getByText("'foggy'").waitFor();
  assert.doesNotMatch(editor.log, /\[error\]|Traceback/);
});
