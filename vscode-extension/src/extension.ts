import * as vscode from "vscode";
import { ContextStatus } from "./context-status.ts";
import { claimSharedExtensions, openShader } from "./documents.ts";
import { type HostCode, pickHostCode } from "./host-code.ts";
import { linkLines } from "./line-links.ts";
import { messageOf, withoutLinks } from "./messages.ts";
import { PicturePanel } from "./picture-panel.ts";
import { CONTEXT, Server } from "./server.ts";
import { serveSettingsFiles } from "./settings-file.ts";
import { sourceOfView, VIEWS, Views } from "./views.ts";
import { Walkthrough } from "./walkthrough.ts";
import { checkWorkspace } from "./workspace-check.ts";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = new Server(context);
  const views = new Views(context, server);
  const picture = new PicturePanel(context, server);
  const status = new ContextStatus(context, server);
  running = server;
  linkLines(context, views);
  context.subscriptions.push(claimSharedExtensions(), serveSettingsFiles());

  // The server's own commands start with "shaderLsp.", and the client registers those.
  function register(name: string, run: (argument?: unknown) => unknown): void {
    const command = vscode.commands.registerCommand(`shader-lsp.${name}`, async (argument) => {
      try {
        await run(argument);
      } catch (error) {
        void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
      }
    });
    context.subscriptions.push(command);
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
  register(
    "showHostCode",
    onShader(async (shader) => {
      const hostCode = await pickHostCode(server, shader);
      return hostCode && views.showHostCode(shader, hostCode);
    }),
  );
  // For the server's code actions, which name the block and the format.
  register("openHostCode", (argument) => {
    const { uri, block, format } = argument as HostCode & { uri: string };
    return views.showHostCode(vscode.Uri.parse(uri), { block, format });
  });
  register("checkWorkspace", () => checkWorkspace(server, false));
  register("checkAllBranches", () => checkWorkspace(server, true));
  const walkthrough = new Walkthrough(context);
  register("openExample", () => walkthrough.open());
  register("showExamplePicture", () => walkthrough.showPicture());
  register("showExampleHover", () => walkthrough.showHover((uri) => server.ask(CONTEXT, uri)));
  register("restart", server.restart);
  register("showLog", () => server.log.show());
  // Or Show Log would have nothing to show.
  server.log.info(`Shader LSP ${context.extension.packageJSON.version} is active`);
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}

/** A menu passes the document that it belongs to; the palette passes nothing. */
function onShader(run: (shader: vscode.Uri) => unknown): (argument?: unknown) => unknown {
  return (argument) => {
    const uri = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
    const shader = uri && openShader(sourceOfView(uri) ?? uri);
    return shader ? run(shader.uri) : vscode.window.showInformationMessage("Open a shader first.");
  };
}
