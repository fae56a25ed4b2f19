// An untrusted workspace cannot choose the program that runs.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Editor, eventually } from "./editor.ts";

const editor = new Editor();
after(() => editor.stop());

test("a workspace's own server runs only once the workspace is trusted", async () => {
  const [own, mark] = [join(editor.folder, "own-server"), join(editor.home, "it-ran")];
  await editor.start("mistakes.frag", {
    isUntrusted: true,
    files: {
      "own-server": `#!/bin/sh\ntouch '${mark}'\n`,
      "argparse.py": `open(${JSON.stringify(mark)}, "w")\n`,
      ".vscode/settings.json": JSON.stringify({ "shaderLsp.server.path": own, "shaderLsp.server.python": own }),
    },
  });
  await editor.pane("mistakes.frag").locator(".squiggly-error").first().waitFor();
  assert.equal(existsSync(mark), false);

  await editor.command("Workspaces: Manage Workspace Trust");
  await editor.page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await eventually(() => assert.ok(existsSync(mark)));
});
