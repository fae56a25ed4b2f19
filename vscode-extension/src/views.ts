// The read-only views beside a shader: their text, and the lines that they share with the source.

import * as vscode from "vscode";
import type { ShaderContext } from "./context-choices.ts";
import { columnOf, editorLanguage, fileName } from "./documents.ts";
import type { HostCode } from "./host-code.ts";
import { messageOf } from "./messages.ts";
import { refresher } from "./refresher.ts";
import { CONTEXT, type Server } from "./server.ts";

const SCHEME = "shader-lsp";
const HOST_CODE = "shaderLsp.hostCode";

/** By the server's name for each. A view with no language has that of its source. */
export const VIEWS: Record<string, { command: string; language?: string }> = {
  tree: { command: "showTree", language: "shader-tree" },
  preprocessed: { command: "showPreprocessed" },
  layout: { command: "showLayoutTable", language: "shader-layout" },
  ir: { command: "showIr", language: "shader-ir" },
  spirv: { command: "showSpirv", language: "shader-spirv" },
  compiler: { command: "showCompiler", language: "shader-spirv" },
  metal: { command: "showMetal", language: "cpp" },
};

export interface Listing {
  text: string;
  sources: ({ uri: string; line: number } | null)[];
}

function viewUri(source: vscode.Uri, name: string): vscode.Uri {
  return vscode.Uri.from({ scheme: SCHEME, path: `/${fileName(source)}.${name}`, query: source.toString() });
}

/** One for each block and format. Its suffix gives it the host's language. */
function hostCodeUri(source: vscode.Uri, { block, format }: HostCode, suffix: string): vscode.Uri {
  const path = `/${fileName(source)}/${block}${suffix}`;
  return vscode.Uri.from({ scheme: SCHEME, path, query: source.toString(), fragment: `${format}:${block}` });
}

function hostCodeOf(uri: vscode.Uri): HostCode | undefined {
  const [, format, block] = uri.fragment.match(/^([^:]+):(.+)$/) ?? [];
  return format && block ? { format, block } : undefined;
}

export function sourceOfView(uri: vscode.Uri): vscode.Uri | undefined {
  return uri.scheme === SCHEME ? vscode.Uri.parse(uri.query) : undefined;
}

function nameOfView(uri: vscode.Uri): string {
  return uri.path.slice(uri.path.lastIndexOf(".") + 1);
}

export class Views implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly refreshed = new vscode.EventEmitter<void>();
  readonly onDidRefresh = this.refreshed.event;
  private readonly listings = new Map<string, Listing>();
  /** One for each view, so that an outside compiler does not hold up the others. */
  private readonly refreshers = new Map<string, () => Promise<void>>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    const refresh = () => this.refreshVisible();
    context.subscriptions.push(
      this.changed,
      this.refreshed,
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      server.onDidChange(refresh),
      vscode.window.onDidChangeVisibleTextEditors(refresh),
      vscode.workspace.onDidCloseTextDocument((document) => this.forget(document)),
    );
  }

  async show(source: vscode.Uri, name: string): Promise<void> {
    await this.showBeside(source, viewUri(source, name));
  }

  async showHostCode(source: vscode.Uri, hostCode: HostCode): Promise<void> {
    const { suffix } = await this.server.ask<{ suffix: string }>(HOST_CODE, source, hostCode);
    await this.showBeside(source, hostCodeUri(source, hostCode, suffix));
  }

  private async showBeside(source: vscode.Uri, uri: vscode.Uri): Promise<void> {
    const viewColumn = columnOf(uri) ?? (columnOf(source) ?? vscode.ViewColumn.One) + 1;
    await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true, preview: false });
  }

  listingOf(uri: vscode.Uri): Listing | undefined {
    return this.listings.get(uri.toString());
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    return (this.listingOf(uri) ?? (await this.fetch(uri))).text;
  }

  private refreshVisible(): void {
    for (const { document } of vscode.window.visibleTextEditors.filter((each) => sourceOfView(each.document.uri))) {
      const key = document.uri.toString();
      const refresh = this.refreshers.get(key) ?? refresher(() => this.refresh(document));
      this.refreshers.set(key, refresh);
      void refresh();
    }
  }

  private async refresh(view: vscode.TextDocument): Promise<void> {
    await setLanguage(view, this.server);
    if ((await this.fetch(view.uri)).text !== view.getText()) {
      this.changed.fire(view.uri);
    }
    this.refreshed.fire();
  }

  /** A change of language is announced as a close too, of a document that stays open. */
  private forget(document: vscode.TextDocument): void {
    if (document.isClosed) {
      this.listings.delete(document.uri.toString());
      this.refreshers.delete(document.uri.toString());
    }
  }

  private async fetch(uri: vscode.Uri): Promise<Listing> {
    let listing: Listing;
    try {
      const source = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri.query));
      const hostCode = hostCodeOf(uri);
      listing = hostCode
        ? { ...(await this.server.ask<{ text: string }>(HOST_CODE, source.uri, hostCode)), sources: [] }
        : await this.server.ask<Listing>("shaderLsp.view", source.uri, { view: nameOfView(uri) });
    } catch (error) {
      listing = { text: messageOf(error), sources: [] };
    }
    // The server may escape a URI in another way than VS Code does.
    const uris = new Set(listing.sources.flatMap((place) => place?.uri ?? []));
    const spellings = new Map([...uris].map((each) => [each, vscode.Uri.parse(each).toString()]));
    listing.sources = listing.sources.map((place) => place && { ...place, uri: spellings.get(place.uri) ?? place.uri });
    this.listings.set(uri.toString(), listing);
    return listing;
  }
}

async function setLanguage(view: vscode.TextDocument, server: Server): Promise<void> {
  const ofSource = async () => {
    const context = await server.ask<ShaderContext>(CONTEXT, vscode.Uri.parse(view.uri.query)).catch(() => undefined);
    return context && editorLanguage(context.language);
  };
  const language = VIEWS[nameOfView(view.uri)]?.language ?? (await ofSource());
  if (language && language !== view.languageId && !view.isClosed && !hostCodeOf(view.uri)) {
    await vscode.languages.setTextDocumentLanguage(view, language);
  }
}
