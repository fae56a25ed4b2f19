// "Show Memory Layout", with the bundled server.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import type { Locator } from "playwright-core";
import { Editor, eventually } from "./editor.ts";

const SMALL = "#version 450\nlayout(std140) uniform U {\n  float a;\n  vec3 b;\n};\nvoid main() {}\n";
const editor = new Editor();

before(() =>
  editor.start("lighting.frag", {
    files: {
      "small.frag": SMALL,
      "edited.frag": SMALL,
      "long.frag": `#version 450
layout(std140) uniform Shadows {
  float cascadeShadowSplitDistanceNear;
  float cascadeShadowSplitDistanceFar;
  float screen_space_reflection_roughness;
  vec3 directionalLightWorldDirection;
  mat3 previousFrameNormalMatrix;
};
void main() {}
`,
      "aimed.hlsl": "cbuffer U { float2 a; float3x2 m; float b[2]; float c; };",
      "small.hlsl": "cbuffer U { float a; float3 b; };",
      "small.wgsl": "struct U { a: f32, b: vec3f }\n@group(0) @binding(0) var<uniform> u: U;",
    },
  }),
);
after(() => editor.stop());

async function showLayoutOf(name: string): Promise<void> {
  await editor.open(name);
  await editor.command("Shader: Show Memory Layout");
}

/** VS Code learns late that a webview has the focus, and would then take it back from the editor that a click opens. */
async function focusPicture(): Promise<void> {
  await editor.picture.locator(".kind").first().click();
  await editor.page.locator(".editor-group-container.active .tab").getByText("Layout of").waitFor();
}

function column(index: number): Locator {
  return editor.picture.locator(".layout").nth(index);
}

/** Each row's offset, and each cell's name and bytes as measured from the pixels that it takes. */
function measure(layout: Locator): Promise<string[]> {
  return layout.locator(".row:has(.cells)").evaluateAll((rows) =>
    rows.map((row) => {
      const whole = row.querySelector(".cells")?.getBoundingClientRect() ?? new DOMRect();
      const byteAt = (x: number) => Math.round(((x - whole.left) / whole.width) * 16);
      const cells = [...row.querySelectorAll(".cell")].map((cell) => {
        const { left, right } = cell.getBoundingClientRect();
        const isHatched = getComputedStyle(cell).backgroundImage.startsWith("repeating-linear-gradient");
        return `${isHatched ? "///" : cell.querySelector(".name")?.textContent} ${byteAt(left)}-${byteAt(right)}`;
      });
      return `${row.querySelector(".offset")?.textContent}: ${cells.join(", ")}`;
    }),
  );
}

test("a block is drawn 16 bytes a row, beside a rule under which it differs", async () => {
  await showLayoutOf("small.frag");
  await column(1).getByText("16 bytes smaller").waitFor();
  assert.deepEqual(await measure(column(0)), ["0: a 0-4, /// 4-16", "16: b 0-12, /// 12-16"]);
  assert.deepEqual(await measure(column(1)), ["0: a 0-4, b 4-16"]);
  const [own, other] = [await column(0).boundingBox(), await column(1).boundingBox()];
  assert.ok(own && other && own.y === other.y && own.x + own.width <= other.x);

  await editor.picture.getByRole("button", { name: "std430" }).click();
  await column(1).getByText("the same").waitFor();
  await editor.picture.getByRole("button", { name: "std430" }).click();
  await column(1).waitFor({ state: "detached" });
});

test("pointing at a member compares its offsets, and a click goes to it", async () => {
  await showLayoutOf("lighting.frag");
  const member = column(0).getByRole("button", { name: "lights[2].color: vec3, offset 160, 12 bytes" });
  await focusPicture();
  await member.hover();
  assert.match(await editor.picture.getByRole("tooltip").innerText(), /std140\s+offset 160.*scalar\s+offset 124/s);
  await member.click();
  await editor.cursor.getByText("Ln 9, Col 15 (5 selected)").waitFor();
  const marked = () => column(0).locator(".at-cursor").count();
  await eventually(async () => assert.equal(await marked(), 4));
  await editor.moveTo(16, 1); // Light lights[4]
  await eventually(async () => assert.equal(await marked(), 12));
});

test("a click into a header keeps the includer's picture", async () => {
  await showLayoutOf("particles.comp");
  await focusPicture();
  await editor.picture.getByRole("button", { name: "next[1].age: float, offset 40" }).click();
  await editor.pane("particle.glsl").waitFor();
  await editor.insertAt(5, 1, "float mass;");
  await editor.picture.getByRole("button", { name: "next[1].mass: float, offset 44" }).waitFor();
});

test("the picture follows edits, and the shader in front", async () => {
  await showLayoutOf("edited.frag");
  await column(0).waitFor();
  await editor.insertAt(4, 1, "vec2 c;");
  await eventually(async () => assert.equal((await measure(column(0)))[0], "0: a 0-4, /// 4-8, c 8-16"));
  await editor.quickOpen("mistakes.frag", "mistakes.frag");
  await editor.picture.getByText("no uniform or storage blocks").waitFor();
});

test("HLSL and WGSL blocks are drawn under their own rules", async () => {
  await showLayoutOf("small.hlsl");
  await column(0).waitFor();
  assert.deepEqual(await measure(column(0)), ["0: a 0-4, b 4-16"]);
  await showLayoutOf("small.wgsl");
  await column(0).waitFor();
  assert.deepEqual(await measure(column(0)), ["0: a 0-4, /// 4-16", "16: b 0-12, /// 12-16"]);
});

test("long names are shown whole", async () => {
  await showLayoutOf("long.frag");
  await column(1).waitFor();
  const clipped = await editor.picture.locator(".data").evaluateAll((cells) =>
    cells.filter((cell) => {
      const name = cell.querySelector(".name") ?? cell;
      return name.scrollWidth > name.clientWidth || cell.scrollHeight > cell.clientHeight + 1;
    }),
  );
  assert.equal(clipped.length, 0);
});

test("a chosen target outlasts the source's tab, and a restart without it", async () => {
  await showLayoutOf("aimed.hlsl");
  const rule = () => column(0).locator(".rule").innerText();
  const before = await rule();
  await editor.status.click();
  await editor.entry("Target").click();
  await editor.entry("Vulkan").click();
  await eventually(async () => assert.notEqual(await rule(), before));
  const chosen = await rule();
  await editor.page.locator(".tab", { hasText: /^aimed\.hlsl/ }).click({ button: "middle" });
  await editor.pane("aimed.hlsl").waitFor({ state: "detached" });
  await editor.command("Shader: Restart Server");
  await eventually(() => assert.equal(editor.log.match(/Starting/g)?.length, 2));
  editor.write("aimed.hlsl", editor.read("aimed.hlsl").replace("float c;", "float c, later;"));
  await column(0).getByText("later").waitFor();
  assert.equal(await rule(), chosen);
});

test("names stay text", async () => {
  await showLayoutOf("small.frag");
  await column(0).waitFor();
  // No shader can spell such a name, so the page is handed one.
  const name = "<img src=x><b>bold</b>";
  const piece = {
    member: 0,
    holders: [],
    path: name,
    caption: name,
    type: name,
    reason: name,
    offset: 0,
    size: 4,
    componentSize: 4,
  };
  const rows = [
    { offset: 0, cells: [{ offset: 0, size: 4, piece: 0 }] },
    { offset: 16, fold: name },
  ];
  const layouts = [{ rule: name, size: 4, summary: name, pieces: [piece], rows }];
  const block = { name, kind: name, remarks: [name], members: [{ name }], layouts };
  const data = { kind: "picture", source: "", picture: { rowBytes: 16, blocks: [block] } };
  const body = editor.picture.locator("body");
  const drawn = await body.evaluate((page, data) => {
    window.dispatchEvent(new MessageEvent("message", { data }));
    page.querySelector(".data")?.dispatchEvent(new Event("pointerenter"));
    return {
      subject: page.querySelector(".tooltip strong")?.textContent,
      tags: page.querySelectorAll("img, b").length,
    };
  }, data);
  assert.deepEqual(drawn, { subject: name, tags: 0 });
});

test("the picture comes back after a reload, with the rule that was chosen", async () => {
  await showLayoutOf("small.frag");
  await editor.picture.getByRole("button", { name: "std430" }).click();
  await column(1).getByText("the same").waitFor();
  await editor.reload();
  await column(1).getByText("the same").waitFor();
});

test("the colours follow the theme", async () => {
  await showLayoutOf("small.frag");
  const lightness = async () => {
    const cell = editor.picture.locator(".data").first();
    const colour = await cell.evaluate((each) => getComputedStyle(each).backgroundColor);
    return Number(colour.match(/[\d.]+/)?.[0]);
  };
  assert.ok((await lightness()) < 0.5);
  await editor.command("Preferences: Toggle between Light/Dark Themes");
  await eventually(async () => assert.ok((await lightness()) > 0.8));
});
