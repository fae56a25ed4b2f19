// Serves the files that have another language, but that a shader includes or that hold a shader in a string.
//
// The server lists the first kind, but only after it has seen the `#include`. So it also gets every unsaved file, and
// keeps those that no shader includes as mere text. That way it never computes an edit from the disk's outdated copy.

import { realpathSync } from "node:fs";
import * as vscode from "vscode";
import {
  DidChangeTextDocumentNotification,
  DidCloseTextDocumentNotification,
  DidOpenTextDocumentNotification,
  type DynamicFeature,
  type LanguageClient,
  State,
} from "vscode-languageclient/node";
import { fileName, includedDocuments, isShader } from "./documents.ts";
import type { HostStrings } from "./host-strings.ts";

/** These add to what the host's own server gives. Colours, the outline, folding and formatting stay its own. */
const PROVIDERS = {
  "textDocument/hover": "hoverProvider",
  "textDocument/inlayHint": "inlayHintProvider",
  "textDocument/definition": "definitionProvider",
  "textDocument/references": "referencesProvider",
  "textDocument/rename": "renameProvider",
  "textDocument/codeAction": "codeActionProvider",
  "textDocument/completion": "completionProvider",
  "textDocument/signatureHelp": "signatureHelpProvider",
  "textDocument/documentColor": "colorProvider",
} as const;

interface Listener {
  didAttach(document: vscode.TextDocument): void;
  didDetach(document: vscode.TextDocument): void;
}

export class IncludedFiles {
  /** Absent until the server has sent a list. An older one never does, and would take any file for a shader. */
  private listed: Set<string> | undefined;
  /** With the version that the server has. */
  private readonly synced = new Map<vscode.TextDocument, number>();
  private readonly subscriptions: vscode.Disposable[];

  constructor(
    private readonly client: LanguageClient,
    private readonly strings: HostStrings,
    private readonly listener: Listener,
  ) {
    this.subscriptions = [
      client.onNotification("shaderLsp/includedFiles", ({ uris }: { uris: string[] }) => {
        this.listed = new Set(uris.map((uri) => identityOf(vscode.Uri.parse(uri))));
        for (const document of vscode.workspace.textDocuments) {
          this.review(document);
        }
      }),
      client.onDidChangeState(({ newState }) => newState === State.Stopped && this.reset()),
      strings.onDidChange((document) => this.review(document)),
      vscode.workspace.onDidOpenTextDocument((document) => this.review(document)),
      vscode.workspace.onDidSaveTextDocument((document) => this.review(document)),
      vscode.workspace.onDidChangeTextDocument((change) => this.didChange(change)),
      vscode.workspace.onDidCloseTextDocument((document) => this.close(document)),
    ];
  }

  dispose(): void {
    vscode.Disposable.from(...this.subscriptions).dispose();
    this.reset();
  }

  private reset(): void {
    this.listed = undefined;
    this.synced.clear();
    for (const document of includedDocuments) {
      this.detach(document);
    }
  }

  private review(document: vscode.TextDocument): void {
    if (!this.listed || document.uri.scheme !== "file" || isShader(document)) {
      return;
    }
    if (this.strings.has(document) || this.listed.has(identityOf(document.uri))) {
      this.open(document);
      this.attach(document);
    } else if (document.isDirty) {
      this.open(document);
      this.detach(document);
    } else {
      this.close(document);
    }
  }

  private open(document: vscode.TextDocument): void {
    if (!this.synced.has(document)) {
      this.synced.set(document, document.version);
      const params = this.client.code2ProtocolConverter.asOpenTextDocumentParams(document);
      this.send(DidOpenTextDocumentNotification.method, params);
    }
  }

  private didChange(change: vscode.TextDocumentChangeEvent): void {
    const { document, contentChanges } = change;
    // If this very change had the document opened, the server's text holds it already.
    if ((this.synced.get(document) ?? document.version) < document.version && contentChanges.length > 0) {
      this.synced.set(document, document.version);
      const converter = this.client.code2ProtocolConverter;
      const params = converter.asChangeTextDocumentParams(change, document.uri, document.version);
      this.send(DidChangeTextDocumentNotification.method, params);
    } else {
      this.review(document); // it may have become unsaved, or been reverted
    }
  }

  private close(document: vscode.TextDocument): void {
    this.detach(document);
    if (this.synced.delete(document)) {
      const params = this.client.code2ProtocolConverter.asCloseTextDocumentParams(document);
      this.send(DidCloseTextDocumentNotification.method, params);
    }
  }

  private send(method: string, params: object): void {
    this.client.sendNotification(method, params).catch(() => undefined); // the client has logged it
  }

  /** Providers for this file alone, so that other files of its language offer nothing of ours. */
  private attach(document: vscode.TextDocument): void {
    if (includedDocuments.has(document)) {
      return;
    }
    const baseUri = vscode.Uri.joinPath(document.uri, "..").toString();
    const pattern = { baseUri, pattern: fileName(document.uri).replace(/[*[\]{}]/g, "?") };
    const documentSelector = [{ scheme: "file", language: document.languageId, pattern }];
    for (const [method, name] of Object.entries(PROVIDERS)) {
      const options = this.client.initializeResult?.capabilities[name];
      if (options) {
        const registerOptions = { ...(options === true ? {} : options), documentSelector };
        this.feature(method).register({ id: document.uri.toString(), registerOptions });
      }
    }
    includedDocuments.add(document);
    updateMenus();
    this.listener.didAttach(document);
  }

  private detach(document: vscode.TextDocument): void {
    if (includedDocuments.delete(document)) {
      for (const method of Object.keys(PROVIDERS)) {
        this.feature(method).unregister(document.uri.toString());
      }
      updateMenus();
      this.listener.didDetach(document);
    }
  }

  private feature(method: string): DynamicFeature<object> {
    // The client types each method's feature by an overload of its own.
    return this.client.getFeature(method as "textDocument/hover");
  }
}

/** The same for every spelling of a file: through a link, or in another letter case. */
function identityOf({ fsPath }: vscode.Uri): string {
  try {
    return realpathSync.native(fsPath);
  } catch {
    return fsPath;
  }
}

/** `resourcePath` is the URI's path in a remote window, and the system's in a local one. */
function updateMenus(): void {
  const paths = [...includedDocuments].flatMap(({ uri }) => [uri.path, uri.fsPath]);
  void vscode.commands.executeCommand("setContext", "shaderLsp.includedPaths", paths);
}
