// Starts, restarts and talks to the language server.

import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, ShowMessageNotification, State } from "vscode-languageclient/node";
import type { Chosen, ShaderContext } from "./context-choices.ts";
import { fileName, isShader, mayBeShaderHeader, onEachDocument, openShader, SHADERS } from "./documents.ts";
import { IncludedFiles } from "./included-files.ts";
import { locateServer, NoServerError } from "./locate.ts";
import { messageOf, showMessage, withoutLinks } from "./messages.ts";
import type { Launch } from "./programs.ts";
import { refresher } from "./refresher.ts";
import { refuseStaleEdits } from "./stale-edits.ts";

export const CONTEXT = "shaderLsp.context";

export class Server {
  readonly log = vscode.window.createOutputChannel("Shader LSP", { log: true });
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when any answer may have changed: after each analysis, and when the server starts or fails. */
  readonly onDidChange = this.changed.event;
  readonly restart = refresher(() => {
    this.starting = this.stop().then(() => this.start());
    return this.starting;
  });
  /** The program that was last started. */
  launch: Launch | undefined;
  private starting: Promise<void> | undefined;
  private client: LanguageClient | undefined;
  private included: IncludedFiles | undefined;
  /** The documents that the server has been sent. An editor can become active before its document is among them. */
  private readonly opened = new Set<string>();
  private failure = "The shader language server is not running.";

  constructor(private readonly context: vscode.ExtensionContext) {
    const restartIfStarted = () => this.starting && this.restart();
    context.subscriptions.push(
      this.log,
      this.changed,
      onEachDocument((document) => this.startFor(document)),
      vscode.workspace.onDidCloseTextDocument((document) => isShader(document) && this.didClose(document)),
      vscode.workspace.onDidGrantWorkspaceTrust(restartIfStarted),
      vscode.workspace.onDidChangeConfiguration(
        (change) => change.affectsConfiguration("shaderLsp.server") && restartIfStarted(),
      ),
    );
  }

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  /** Runs one of the server's commands on a document. */
  async ask<T>(command: string, uri: vscode.Uri, more: object = {}): Promise<T> {
    return execute(await this.clientThatHas(uri), command, uri, more);
  }

  /** Replaces the user's choices for a document. The workspace stores them, by its URI. */
  async choose(uri: vscode.Uri, choose: Chosen): Promise<void> {
    const { chosen } = await this.ask<ShaderContext>(CONTEXT, uri, { choose });
    await this.context.workspaceState.update(uri.toString(), Object.keys(chosen).length > 0 ? chosen : undefined);
    this.changed.fire();
  }

  /** A server that has just started lacks the choices, and gets them before any question. */
  private async didOpen(client: LanguageClient, document: vscode.TextDocument): Promise<void> {
    const { uri } = document;
    const choose = this.context.workspaceState.get<Chosen>(uri.toString());
    if (choose) {
      await execute(client, CONTEXT, uri, { choose }).catch((error) =>
        this.log.warn(`The choices for ${fileName(uri)} were not restored: ${messageOf(error)}`),
      );
    }
    if (!document.isClosed && client.state !== State.Stopped) {
      this.opened.add(uri.toString());
    }
    this.changed.fire();
  }

  private didClose({ uri }: vscode.TextDocument): void {
    this.opened.delete(uri.toString());
    this.changed.fire();
  }

  private async startFor(document: vscode.TextDocument): Promise<void> {
    if (!this.starting && (isShader(document) || (await mayBeShaderHeader(document))) && !this.starting) {
      await this.restart();
    }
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
    this.included?.dispose();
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
      onPassedOver: (program) => this.log.info(`Passed over ${program}, which does not run or is too old`),
    });
    this.launch = launch;
    this.log.info(`Starting ${launch.description}`);
    if (launch.isPyodide) {
      this.log.info("With Python 3.11 or later on PATH, the server would run on that, and be about twice as fast.");
    }
    const client: LanguageClient = new LanguageClient("shaderLsp", "Shader LSP", launch, {
      documentSelector: SHADERS,
      outputChannel: this.log,
      initializationOptions: { ownViews: true, includedFiles: true },
      synchronize: { configurationSection: "shaderLsp" },
      middleware: {
        didOpen: async (document, next) => {
          await next(document);
          void this.didOpen(client, document);
        },
        handleDiagnostics: (uri, diagnostics, next) => {
          next(uri, diagnostics);
          this.changed.fire();
        },
        // The server's own would open a temporary file.
        executeCommand: (command, args, next) =>
          command === "shaderLsp.showHostCode"
            ? vscode.commands.executeCommand("shader-lsp.openHostCode", ...args)
            : next(command, args),
        sendRequest: refuseStaleEdits,
      },
    });
    client.onNotification(ShowMessageNotification.type, showMessage);
    this.included = new IncludedFiles(client, {
      didAttach: (document) => void this.didOpen(client, document),
      didDetach: (document) => this.didClose(document),
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped) {
        this.opened.clear();
      }
      this.changed.fire();
    });
    return client;
  }
}

function execute<T>(client: LanguageClient, command: string, uri: vscode.Uri, more: object): Promise<T> {
  const argument = { uri: client.code2ProtocolConverter.asUri(uri), ...more };
  return client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] });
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
