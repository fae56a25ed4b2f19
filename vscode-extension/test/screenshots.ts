// Takes the pictures in docs/images/ from the packaged extension, and draws the icon. The font is JetBrains Mono.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Editor } from "./editor.ts";

const IMAGES = join(import.meta.dirname, "../../docs/images");
const ICON = join(import.meta.dirname, "../images/icon");
const SIZE = { width: 1440, height: 840 };
const SETTINGS = {
  "workbench.activityBar.location": "hidden",
  "breadcrumbs.enabled": false,
  "editor.fontFamily": "'JetBrains Mono', monospace",
  "editor.fontSize": 13,
  "editor.lightbulb.enabled": "off",
  "editor.stickyScroll.enabled": false,
  "editor.hover.above": false,
};

async function withEditor(own: object, take: (editor: Editor) => Promise<void>): Promise<void> {
  const editor = new Editor();
  try {
    const settings = { ...SETTINGS, ...own };
    await editor.start("lighting.frag", { settings, size: SIZE, scale: 1.5 });
    await editor.command("View: Toggle Primary Side Bar Visibility");
    await take(editor);
  } finally {
    await editor.stop();
  }
}

async function save(editor: Editor, name: string, height?: number): Promise<void> {
  const box = await editor.page.locator(".part.editor").boundingBox();
  const clip = box ? { ...box, height: height ?? box.height } : undefined;
  await editor.page.screenshot({ path: join(IMAGES, `${name}.png`), clip });
}

async function picture(editor: Editor, name: string): Promise<void> {
  await editor.moveTo(15, 10);
  await editor.command("Shader: Show Memory Layout");
  await editor.picture.locator(".at-cursor").first().waitFor();
  const { mouse } = editor.page;
  await mouse.move(SIZE.width / 2, SIZE.height / 2);
  await mouse.down();
  await mouse.move(SIZE.width * 0.39, SIZE.height / 2, { steps: 4 });
  await mouse.up();
  await mouse.move(0, 0);
  await save(editor, name);
}

await withEditor({ "editor.inlayHints.enabled": "on" }, async (editor) => {
  // A hover may take a quarter of the editor's height.
  await editor.page.setViewportSize({ width: 960, height: 1600 });
  const hover = await editor.hoverAt(19, 5);
  await hover.getByText("(padding)").first().waitFor();
  await editor.page.mouse.move(0, 0);
  await save(editor, "hover", 705);
});
await withEditor({}, async (editor) => {
  await picture(editor, "layout-dark");
  await editor.open("mistakes.frag");
  await editor.page.setViewportSize({ width: 960, height: 1000 });
  await editor.pane("mistakes.frag").locator(".squiggly-error").first().waitFor();
  await (await editor.hoverAt(10, 20)).getByText("Quick Fix").first().waitFor();
  await save(editor, "diagnostics", 400);

  const page = await editor.page.context().browser()?.newPage();
  await page?.setContent(readFileSync(`${ICON}.svg`, "utf8"));
  await page?.locator("svg").screenshot({ path: `${ICON}.png`, omitBackground: true, scale: "css" });
});
await withEditor({ "workbench.colorTheme": "Default Light Modern" }, (editor) => picture(editor, "layout-light"));
