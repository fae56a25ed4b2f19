// Setting defines from the status bar, and from an inactive branch.

import { after, before, test } from "node:test";
import { Editor } from "./editor.ts";

const BRANCHED = "#version 450\n#if TAPS == 9\nint a = wide;\n#endif\n#ifdef HDR\nint b = bright;\n#endif\n";
const editor = new Editor();

before(() => editor.start("branched.frag", { files: { "branched.frag": BRANCHED } }));
after(() => editor.stop());

test("the status bar and an inactive branch set defines, and the workspace remembers them", async () => {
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
  await editor.status.getByText("TAPS=9 HDR !FAST").waitFor();
});
