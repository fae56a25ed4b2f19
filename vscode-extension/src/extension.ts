import * as vscode from "vscode";
import { ContextStatus } from "./context-status.ts";
import { claimSharedExtensions, openShader } from "./documents.ts";
import { linkLines } from "./line-links.ts";
import { PicturePanel } from "./picture-panel.ts";
import { Server } from "./server.ts";
import { sourceOfView, VIEWS, Views } from "./views.ts";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context);
  const views = new Views(context, server);
  const picture = new PicturePanel(context, server);
  const status = new ContextStatus(context, server);
  running = server;
  linkLines(context, views);
  context.subscriptions.push(claimSharedExtensions());

  // The server's own commands start with "shaderLsp.", and the client registers those.
  function register(name: string, run: (argument?: unknown) => unknown): void {
    context.subscriptions.push(vscode.commands.registerCommand(`shader-lsp.${name}`, run));
  }

  for (const [name, { command }] of Object.entries(VIEWS)) {
    register(
      command,
      onShader((shader) => views.show(shader, name)),
    );
  }
  register(
    "showMemoryLayout",
    onShader((shader) => picture.show(shader)),
  );
  register(
    "chooseContext",
    onShader((shader) => status.choose(shader)),
  );
  register("restart", server.restart);
  register("showLog", () => server.log.show());
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}

/** A menu passes the document that it belongs to; the palette passes nothing. */
function onShader(run: (shader: vscode.Uri) => unknown): (argument?: unknown) => unknown {
  return (argument) => {
    const uri = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
    const shader = uri && openShader(sourceOfView(uri) ?? uri);
    return shader ? run(shader.uri) : vscode.window.showInformationMessage("Open a GLSL, HLSL or WGSL file first.");
  };
}
