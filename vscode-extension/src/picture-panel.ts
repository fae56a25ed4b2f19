// The panel of "Show Memory Layout". It follows the shader being edited; webview/ draws the page.

import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import { columnOf, fileName, hasShaderCode } from "./documents.ts";
import { messageOf } from "./messages.ts";
import type { FromPage, PageState, Picture, ToPage } from "./picture-data.ts";
import { refresher } from "./refresher.ts";
import type { Server } from "./server.ts";

const VIEW_TYPE = "shaderLsp.memoryLayout";

export class PicturePanel implements vscode.WebviewPanelSerializer<PageState | undefined> {
  private panel: vscode.WebviewPanel | undefined;
  private source: vscode.Uri | undefined;
  /** A click can lead into a header. The picture stays with the shader that includes it. */
  private visited: string | undefined;
  private readonly refresh = refresher(() => this.sendPicture());

  constructor(
    private readonly context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    context.subscriptions.push(
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, this),
      server.onDidChange(this.refresh),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.sendCursor(textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        if (editor && hasShaderCode(editor.document) && editor.document.uri.toString() !== this.visited) {
          this.follow(editor.document.uri);
        }
      }),
    );
  }

  show(source: vscode.Uri): void {
    if (this.panel) {
      this.panel.reveal(undefined, true);
    } else {
      const viewColumn = (columnOf(source) ?? vscode.ViewColumn.One) + 1;
      this.adopt(vscode.window.createWebviewPanel(VIEW_TYPE, "Memory Layout", { viewColumn, preserveFocus: true }));
    }
    this.follow(source);
  }

  async deserializeWebviewPanel(panel: vscode.WebviewPanel, state: PageState | undefined): Promise<void> {
    this.panel?.dispose();
    this.adopt(panel);
    if (state?.source) {
      this.follow(vscode.Uri.parse(state.source));
    }
  }

  private follow(source: vscode.Uri): void {
    this.source = source;
    this.visited = undefined;
    void this.refresh();
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    const folder = vscode.Uri.joinPath(this.context.extensionUri, "dist");
    panel.webview.options = { enableScripts: true, localResourceRoots: [folder] };
    panel.webview.html = page(panel.webview, folder);
    // A page that was hidden is loaded anew, and says that it is ready again.
    panel.webview.onDidReceiveMessage((message: FromPage) =>
      message.kind === "ready" ? this.refresh() : this.reveal(message.location),
    );
    panel.onDidDispose(() => {
      this.panel = undefined;
    });
  }

  private async sendPicture(): Promise<void> {
    const source = this.source;
    if (!source || !this.panel?.visible) {
      return;
    }
    this.panel.title = `Layout of ${fileName(source)}`;
    try {
      await vscode.workspace.openTextDocument(source);
      const picture = await this.server.ask<Picture>("shaderLsp.layoutPicture", source);
      this.send({ kind: "picture", source: source.toString(), picture });
      this.sendCursor(vscode.window.activeTextEditor);
    } catch (error) {
      this.send({ kind: "notice", text: messageOf(error) });
    }
  }

  private sendCursor(editor: vscode.TextEditor | undefined): void {
    if (editor && editor.document.uri.toString() === this.source?.toString()) {
      this.send({ kind: "cursor", line: editor.selection.active.line });
    }
  }

  private send(message: ToPage): void {
    void this.panel?.webview.postMessage(message);
  }

  private async reveal({ uri, range: { start, end } }: Location): Promise<void> {
    const target = vscode.Uri.parse(uri);
    this.visited = target.toString();
    await vscode.window.showTextDocument(target, {
      viewColumn: columnOf(target) ?? (this.source && columnOf(this.source)) ?? vscode.ViewColumn.One,
      selection: new vscode.Range(start.line, start.character, end.line, end.character),
    });
  }
}

/** Holds nothing from the shader: the script adds that, as text nodes. */
function page(webview: vscode.Webview, folder: vscode.Uri): string {
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, name));
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="stylesheet" href="${address("picture.css")}">
<title>Memory Layout</title>
</head>
<body><script src="${address("picture.js")}"></script></body>
</html>`;
}
