// Starts, restarts and talks to the language server.

import * as vscode from "vscode";
import {
  ExecuteCommandRequest,
  LanguageClient,
  PrepareRenameRequest,
  ShowMessageNotification,
  State,
} from "vscode-languageclient/node";
import type { Chosen, ShaderContext } from "./context-choices.ts";
import {
  editorOf,
  fileName,
  isShader,
  mayBeShaderHeader,
  needsServer,
  onEachDocument,
  openShader,
  SHADERS,
} from "./documents.ts";
import { HostStrings } from "./host-strings.ts";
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
  private readonly strings: HostStrings;
  /** By document: where its cursor last was. That picks one of several programs. */
  private readonly cursors = new Map<string, vscode.Position>();
  /** By document that has several programs: the one that the last answer was for. */
  private readonly programs = new Map<string, string | null | undefined>();
  private failure = "The shader language server is not running.";

  constructor(private readonly context: vscode.ExtensionContext) {
    const restartIfStarted = () => this.starting && this.restart();
    this.strings = new HostStrings(context);
    context.subscriptions.push(
      this.log,
      this.changed,
      onEachDocument((document) => this.startFor(document)),
      this.strings.onDidChange((document) => this.startFor(document)),
      vscode.workspace.onDidChangeTextDocument(
        ({ document }) => document.languageId === "shaderlab" && this.startFor(document),
      ),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.followCursor(textEditor)),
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
    const client = await this.clientThatHas(uri);
    const cursor = this.cursors.get(uri.toString()) ?? editorOf(uri)?.selection.active;
    const position = cursor && client.code2ProtocolConverter.asPosition(cursor);
    const answer = await execute<T>(client, command, uri, { position, ...more });
    const context = command === CONTEXT ? (answer as ShaderContext) : undefined;
    if (context?.programs && context.programs.length > 1) {
      this.programs.set(uri.toString(), context.program);
    }
    return answer;
  }

  /** Runs a command that needs no document. */
  async run<T>(command: string, argument: object): Promise<T> {
    await (this.starting ?? this.restart());
    if (!this.client?.isRunning()) {
      throw new Error(this.failure);
    }
    return this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: [argument] });
  }

  private async followCursor({ document, selection }: vscode.TextEditor): Promise<void> {
    const key = document.uri.toString();
    const [line, before] = [this.cursors.get(key)?.line, this.programs.get(key)];
    if (this.opened.has(key)) {
      this.cursors.set(key, selection.active);
    }
    if (before && line !== selection.active.line) {
      await this.ask(CONTEXT, document.uri).catch(() => this.programs.delete(key));
      if (this.programs.get(key) !== before) {
        this.changed.fire();
      }
    }
  }

  /** Replaces the user's choices for a document. The workspace stores them, by its URI. */
  async choose(uri: vscode.Uri, choose: Chosen): Promise<void> {
    await this.remember(uri, await this.ask<ShaderContext>(CONTEXT, uri, { choose }));
  }

  private async remember(uri: vscode.Uri, { chosen }: ShaderContext): Promise<void> {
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
    for (const table of [this.opened, this.cursors, this.programs]) {
      table.delete(uri.toString());
    }
    this.changed.fire();
  }

  private async startFor(document: vscode.TextDocument): Promise<void> {
    const isOurs = () => needsServer(document) || this.strings.has(document);
    if (!this.starting && (isOurs() || (await mayBeShaderHeader(document))) && !this.starting) {
      this.log.info(`${fileName(document.uri)} needs the server`);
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
        executeCommand: async (command, args, next) => {
          if (command === "shaderLsp.showHostCode") {
            // The server's own would open a temporary file.
            return vscode.commands.executeCommand("shader-lsp.openHostCode", ...args);
          }
          const answer = await next(command, args);
          if (command === CONTEXT && answer && args[0]?.choose) {
            await this.remember(vscode.Uri.parse(args[0].uri), answer);
          }
          return answer;
        },
        prepareRename: async (document, position, token, next) => {
          if (isShader(document)) {
            return next(document, position, token);
          }
          // The client turns "not ours" into a refusal, which would stop the host's own server from renaming.
          const params = client.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
          const isOurs = await client.sendRequest(PrepareRenameRequest.type, params, token).catch(() => true);
          return isOurs ? next(document, position, token) : undefined;
        },
        sendRequest: refuseStaleEdits,
      },
    });
    client.onNotification(ShowMessageNotification.type, showMessage);
    this.included = new IncludedFiles(client, this.strings, {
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
