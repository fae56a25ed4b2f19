// The status bar item: a shader's language, stage and target, and the menus that change them.

import * as vscode from "vscode";
import { type Aspect, aspectsOf, type Chosen, type ShaderContext } from "./context-choices.ts";
import { fileName, isShader } from "./documents.ts";
import { refresher } from "./refresher.ts";
import { messageOf, type Server, withoutLinks } from "./server.ts";

const COMMAND = "shaderLsp.context";

export class ContextStatus {
  private readonly item = vscode.window.createStatusBarItem("context", vscode.StatusBarAlignment.Right, 101);
  /** Choices, by URI. The server forgets them when it restarts or the file is closed. */
  private readonly saved: vscode.Memento;
  private readonly firstLanguages = new Map<string, string>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.saved = context.workspaceState;
    this.item.name = "Shader Context";
    const refresh = refresher(() => this.update());
    context.subscriptions.push(
      this.item,
      server.onDidChange(refresh),
      vscode.window.onDidChangeActiveTextEditor(refresh),
    );
  }

  async choose(uri: vscode.Uri): Promise<void> {
    try {
      const context = await this.read(uri);
      const aspect = await pickAspect(aspectsOf(context, shortName), uri);
      const option = aspect && (await pickOption(aspect, context.chosen[aspect.key]));
      if (aspect && option) {
        await this.apply(uri, { ...context.chosen, [aspect.key]: option.value });
        if (aspect.key === "language") {
          await this.setEditorLanguage(uri, option.value);
        }
      }
    } catch (error) {
      void vscode.window.showErrorMessage(withoutLinks(messageOf(error)));
    }
  }

  /** With no language, goes back to the one that the editor had at first. */
  private async setEditorLanguage(uri: vscode.Uri, language: string | undefined): Promise<void> {
    const document = await vscode.workspace.openTextDocument(uri);
    const first = this.firstLanguages.get(uri.toString()) ?? document.languageId;
    this.firstLanguages.set(uri.toString(), first);
    await vscode.languages.setTextDocumentLanguage(document, language ?? first);
  }

  private async read(uri: vscode.Uri): Promise<ShaderContext> {
    const context = await this.server.ask<ShaderContext>(COMMAND, uri);
    const saved = this.saved.get<Chosen>(uri.toString());
    // What was chosen may be gone by now, such as a variant.
    return saved && isEmpty(context.chosen) ? this.apply(uri, saved).catch(() => context) : context;
  }

  private async apply(uri: vscode.Uri, choose: Chosen): Promise<ShaderContext> {
    void this.saved.update(uri.toString(), undefined);
    const context = await this.server.ask<ShaderContext>(COMMAND, uri, { choose });
    await this.saved.update(uri.toString(), isEmpty(context.chosen) ? undefined : context.chosen);
    return context;
  }

  private async update(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !isShader(document)) {
      this.item.hide();
      return;
    }
    try {
      this.describe(await this.read(document.uri));
    } catch (error) {
      this.item.text = "$(warning) Shader LSP";
      this.item.tooltip = messageOf(error);
      this.item.command = "shader-lsp.showLog";
    }
    this.item.show();
  }

  private describe(context: ShaderContext): void {
    const aspects = aspectsOf(context, shortName);
    const words = aspects
      .filter(({ key }) => context[key])
      .map(({ key, current }) => (key === "includer" ? `in ${current.split("/").at(-1)}` : current));
    this.item.text = withoutIcons(words.join(" · "));
    const preludes = { title: "Preludes", current: context.preludes.join(", "), reason: context.reasons.preludes };
    this.item.tooltip = [...aspects, preludes]
      .filter(({ current }) => current)
      .map(({ title, current, reason }) => `${title}: ${current}${reason ? ` (${reason})` : ""}`)
      .join("\n");
    this.item.command = "shader-lsp.chooseContext";
  }
}

async function pickAspect(aspects: Aspect[], uri: vscode.Uri): Promise<Aspect | undefined> {
  const items = aspects.map((aspect) => ({
    label: aspect.title,
    description: withoutIcons(aspect.current),
    detail: withoutIcons(aspect.reason),
    aspect,
  }));
  return (await vscode.window.showQuickPick(items, { title: `How ${fileName(uri)} is checked` }))?.aspect;
}

function pickOption(aspect: Aspect, chosen: string | undefined): Thenable<{ value: string | undefined } | undefined> {
  const items = [[undefined, "Automatic"] as const, ...aspect.options].map(([value, label]) => ({
    label: withoutIcons(label),
    description: value === chosen ? "$(check)" : "",
    value,
  }));
  return vscode.window.showQuickPick(items, { title: aspect.title });
}

function shortName(uri: string): string {
  return vscode.workspace.asRelativePath(vscode.Uri.parse(uri));
}

/** VS Code draws `$(name)` as an icon. */
function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, "\\$&");
}

function isEmpty(chosen: Chosen): boolean {
  return Object.keys(chosen).length === 0;
}
