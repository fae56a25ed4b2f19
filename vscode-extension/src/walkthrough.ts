// The commands behind the walkthrough's buttons. They work on an unsaved copy of the example, so nothing is written.

import { readFile } from "node:fs/promises";
import * as vscode from "vscode";

const MEMBER = "direction;";

export class Walkthrough {
  private example: vscode.TextDocument | undefined;

  constructor(private readonly context: vscode.ExtensionContext) {}

  async open(): Promise<vscode.TextEditor> {
    if (!this.example || this.example.isClosed) {
      const content = await readFile(this.context.asAbsolutePath("walkthrough/example.frag"), "utf8");
      this.example = await vscode.workspace.openTextDocument({ language: "glsl", content });
    }
    return vscode.window.showTextDocument(this.example, vscode.ViewColumn.Two);
  }

  async showPicture(): Promise<void> {
    await vscode.commands.executeCommand("shader-lsp.showMemoryLayout", (await this.open()).document.uri);
  }

  /** `ready` waits until the server has the document. */
  async showHover(ready: (uri: vscode.Uri) => Promise<unknown>): Promise<void> {
    const editor = await this.open();
    const position = editor.document.positionAt(editor.document.getText().indexOf(MEMBER) + 1);
    editor.selection = new vscode.Selection(position, position);
    await ready(editor.document.uri);
    await vscode.commands.executeCommand("editor.action.showHover");
  }
}
