// Follows which open files of host code may hold shaders in their strings.

import * as vscode from "vscode";
import { isShader, onEachDocument } from "./documents.ts";
import { isHostName, showsShader } from "./shader-signs.ts";

export class HostStrings {
  private readonly changed = new vscode.EventEmitter<vscode.TextDocument>();
  /** Fires when `has` may give another answer for a document. */
  readonly onDidChange = this.changed.event;
  /** A document stays here while it is open, so that a half-typed shader keeps its features. */
  private readonly found = new WeakSet<vscode.TextDocument>();

  constructor(context: vscode.ExtensionContext) {
    context.subscriptions.push(
      this.changed,
      onEachDocument((document) => this.look(document, () => document.getText())),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) =>
        this.look(document, () => changedLines(document, contentChanges)),
      ),
      vscode.workspace.onDidChangeConfiguration((change) => {
        for (const document of change.affectsConfiguration("shaderLsp.embedded")
          ? vscode.workspace.textDocuments
          : []) {
          this.changed.fire(document);
        }
      }),
    );
  }

  has(document: vscode.TextDocument): boolean {
    return this.found.has(document) && vscode.workspace.getConfiguration("shaderLsp", document).get("embedded", true);
  }

  private look(document: vscode.TextDocument, text: () => string): void {
    const { scheme, path } = document.uri;
    const isCandidate = scheme === "file" && !this.found.has(document) && isHostName(path) && !isShader(document);
    if (isCandidate && showsShader(path, text())) {
      this.found.add(document);
      this.changed.fire(document);
    }
  }
}

/** The ranges of several changes are those of the old text, so then all of it is read. */
function changedLines(
  document: vscode.TextDocument,
  changes: readonly vscode.TextDocumentContentChangeEvent[],
): string {
  const [change, ...others] = changes;
  if (!change || others.length > 0) {
    return change ? document.getText() : "";
  }
  const last = document.positionAt(change.rangeOffset + change.text.length).line;
  return document.getText(new vscode.Range(change.range.start.line, 0, last + 1, 0));
}
