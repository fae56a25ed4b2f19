// Starts, restarts and talks to the language server.

import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, State } from "vscode-languageclient/node";
import { fileName, isShader, onEachDocument, openShader, SHADERS } from "./documents.ts";
import { locateServer, NoServerError } from "./locate.ts";
import { refresher } from "./refresher.ts";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A notification turns `[text](command:...)` into a link, and the text may come from a workspace's settings. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

export class Server {
  readonly log = vscode.window.createOutputChannel("Shader LSP", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when any answer may have changed: after each analysis, and when the server starts or fails. */
  readonly onDidChange = this.changed.event;
  readonly restart = refresher(() => {
    this.starting = this.stop().then(() => this.start());
    return this.starting;
  });
  private starting: Promise<void> | undefined;
  private client: LanguageClient | undefined;
  /** The documents that the server has been sent. An editor can become active before its document is among them. */
  private readonly opened = new Set<string>();
  private failure = "The shader language server is not running.";

  constructor(private readonly context: vscode.ExtensionContext) {
    const restartIfStarted = () => this.starting && this.restart();
    context.subscriptions.push(
      this.log,
      this.changed,
      onEachDocument((document) => isShader(document) && !this.starting && this.restart()),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (isShader(document)) {
          this.opened.delete(document.uri.toString());
          this.changed.fire();
        }
      }),
      vscode.workspace.onDidGrantWorkspaceTrust(restartIfStarted),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration("shaderLsp.server") && restartIfStarted(),
      ),
    );
  }

  /** Runs one of the server's commands on a document. */
  async ask<T>(command: string, uri: vscode.Uri, more: object = {}): Promise<T> {
    const client = await this.clientThatHas(uri);
    const argument = { uri: client.code2ProtocolConverter.asUri(uri), ...more };
    return client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] });
  }

  private async clientThatHas(uri: vscode.Uri): Promise<LanguageClient> {
    for (;;) {
      await this.starting;
      if (!this.client?.isRunning()) {
        throw new Error(this.failure);
      }
      if (!openShader(uri)) {
        throw new Error(`${fileName(uri)} is not open as a shader.`);
      }
      if (this.opened.has(uri.toString())) {
        return this.client;
      }
      await nextEvent(this.onDidChange);
    }
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error) => this.log.warn(`The server did not stop cleanly: ${messageOf(error)}`));
  }

  private async start(): Promise<void> {
    try {
      this.client = await this.newClient();
      await this.client.start();
      this.failure = "The shader language server has stopped.";
    } catch (error) {
      this.failure = messageOf(error);
      this.log.error(this.failure);
      // The client reports its own failures.
      if (error instanceof NoServerError) {
        void offerSettings(this.failure);
      }
    }
    this.changed.fire();
  }

  private async newClient(): Promise<LanguageClient> {
    const settings = vscode.workspace.getConfiguration("shaderLsp.server");
    const bundle = this.context.asAbsolutePath("bundled");
    const trustedFolder = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
    const launch = await locateServer({
      serverSetting: settings.get("path", ""),
      pythonSetting: settings.get("python", ""),
      trustedFolder,
      path: process.env.PATH ?? "",
      bundle,
    });
    this.log.info(`Starting ${[launch.command, ...launch.args].join(" ")}`);
    // Not in the workspace: version managers such as pyenv choose the program by files in the working folder.
    const client = new LanguageClient(
      "shaderLsp",
      "Shader LSP",
      { ...launch, options: { cwd: bundle } },
      {
        documentSelector: SHADERS,
        outputChannel: this.log,
        initializationOptions: { ownViews: true },
        synchronize: { configurationSection: "shaderLsp" },
        middleware: {
          didOpen: async (document, next) => {
            await next(document);
            this.opened.add(document.uri.toString());
            this.changed.fire();
          },
          handleDiagnostics: (uri, diagnostics, next) => {
            next(uri, diagnostics);
            this.changed.fire();
          },
        },
      },
    );
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) {
        this.opened.clear();
      }
      this.changed.fire();
    });
    return client;
  }
}

function nextEvent(event: vscode.Event<void>): Promise<void> {
  return new Promise((resolve) => {
    const listener = event(() => {
      listener.dispose();
      resolve();
    });
  });
}

async function offerSettings(message: string): Promise<void> {
  if (await vscode.window.showErrorMessage(withoutLinks(message), "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "shaderLsp.server");
  }
}
