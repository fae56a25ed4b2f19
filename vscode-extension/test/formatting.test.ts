// Formatting on request and on typing.

import { after, before, test } from "node:test";
import { Editor } from "./editor.ts";

const editor = new Editor();

before(() =>
  editor.start("mistakes.frag", {
    files: { "messy.frag": "#version 450\nvoid main(){\nint a=1;\n\n}\n" },
    settings: { "editor.formatOnType": true, "editor.quickSuggestions": false },
  }),
);
after(() => editor.stop());

test("Format Document mends the file, and a semicolon its line", async () => {
  await editor.pane("mistakes.frag").locator(".squiggly-error").first().waitFor();
  await editor.open("messy.frag");
  await editor.moveTo(3, 1);
  await editor.page.keyboard.press("Control+Shift+I");
  await editor.expectLine("messy.frag", /main\(\)\s\{\n\s{4}int\sa\s=\s1;/);
  await editor.insertAt(4, 1, "int b=a");
  await editor.page.keyboard.type(";");
  await editor.expectLine("messy.frag", /\n\s{4}int\sb\s=\sa;/);
});
