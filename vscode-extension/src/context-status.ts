// The status bar item: a shader's language, stage and target, and the menus that change them.

import * as vscode from "vscode";
import { type Aspect, aspectsOf, macrosAsText, macrosFromText, type ShaderContext } from "./context-choices.ts";
import { editorLanguage, fileName, hasShaderCode, isShader } from "./documents.ts";
import { messageOf } from "./messages.ts";
import { refresher } from "./refresher.ts";
import { CONTEXT, type Server } from "./server.ts";

const DEFINES = "Defines";
const MACROS_SHOWN = 12;
const CHECKED = { partly: "partly checked", not: "not checked" };

export class ContextStatus {
  private readonly item = vscode.window.createStatusBarItem("context", vscode.StatusBarAlignment.Right, 101);
  private readonly firstLanguages = new Map<string, string>();

  constructor(
    context: vscode.ExtensionContext,
    private readonly server: Server,
  ) {
    this.item.name = "Shader Context";
    const refresh = refresher(() => this.update());
    context.subscriptions.push(
      this.item,
      server.onDidChange(refresh),
      vscode.window.onDidChangeActiveTextEditor(refresh),
    );
  }

  async choose(uri: vscode.Uri): Promise<void> {
    const context = await this.server.ask<ShaderContext>(CONTEXT, uri);
    const aspect = await pickAspect(context, uri);
    if (aspect === DEFINES) {
      return this.chooseDefines(uri);
    }
    const option = aspect && (await pickOption(aspect, context.chosen[aspect.key]));
    if (aspect && option) {
      await this.server.choose(uri, { ...context.chosen, [aspect.key]: option.value });
      if (aspect.key === "language") {
        await this.setEditorLanguage(uri, option.value);
      }
    }
  }

  private async chooseDefines(uri: vscode.Uri): Promise<void> {
    const { chosen, macros = [] } = await this.server.ask<ShaderContext>(CONTEXT, uri, { macros: true });
    const tested = macros.length ? ` The code tests ${macros.slice(0, MACROS_SHOWN).join(", ")}.` : "";
    const text = await vscode.window.showInputBox({
      title: DEFINES,
      value: macrosAsText(chosen),
      placeHolder: "HDR TAPS=9 !FAST",
      prompt: `NAME or NAME=VALUE defines a macro, and !NAME leaves it undefined.${tested}`,
      validateInput: (typed) => {
        const found = macrosFromText(typed);
        return typeof found === "string" ? found : undefined;
      },
    });
    const found = text === undefined ? "" : macrosFromText(text);
    if (typeof found !== "string") {
      await this.server.choose(uri, { ...chosen, ...found });
    }
  }

  /** With no language, goes back to the one that the editor had at first. */
  private async setEditorLanguage(uri: vscode.Uri, language: string | undefined): Promise<void> {
    const document = await vscode.workspace.openTextDocument(uri);
    if (!isShader(document)) {
      return; // a header stays C++
    }
    const first = this.firstLanguages.get(uri.toString()) ?? document.languageId;
    this.firstLanguages.set(uri.toString(), first);
    await vscode.languages.setTextDocumentLanguage(document, language ? editorLanguage(language) : first);
  }

  private async update(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !hasShaderCode(document)) {
      this.item.hide();
      return;
    }
    try {
      this.describe(await this.server.ask<ShaderContext>(CONTEXT, document.uri));
    } catch (error) {
      if (!isShader(document) && this.server.isRunning) {
        this.item.hide(); // host code that only looked as if it held a shader
        return;
      }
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
    const unchecked = context.checked && context.checked !== "fully" ? CHECKED[context.checked] : "";
    const guesses = (context.guessedIncludes ?? []).map(({ name, path }) => ({
      title: "Guessed include",
      current: `${name} is ${shortName(path)}`,
      reason: "",
    }));
    const caveats = [
      unchecked,
      guesses.length > 0 && `${guesses.length} include${guesses.length > 1 ? "s" : ""} guessed`,
      this.server.launch?.isPyodide && "Pyodide",
    ];
    const defines = { title: DEFINES, current: macrosAsText(context.chosen), reason: "you chose them" };
    const text = [context.program, ...words, defines.current, ...caveats].filter(Boolean).join(" · ");
    this.item.text = (unchecked ? "$(warning) " : "") + withoutIcons(text);
    const checked = { title: "Checked", current: context.checked, reason: context.reasons.checked };
    const preludes = { title: "Preludes", current: context.preludes.join(", "), reason: context.reasons.preludes };
    const server = { title: "Server", current: this.server.launch?.description, reason: "" };
    this.item.tooltip = [...aspects, defines, preludes, checked, ...guesses, server]
      .filter(({ current }) => current)
      .map(({ title, current, reason }) => `${title}: ${current}${reason ? ` (${reason})` : ""}`)
      .join("\n");
    this.item.command = "shader-lsp.chooseContext";
  }
}

type AspectItem = vscode.QuickPickItem & { aspect: Aspect | typeof DEFINES };

async function pickAspect(context: ShaderContext, uri: vscode.Uri): Promise<AspectItem["aspect"] | undefined> {
  const items: AspectItem[] = aspectsOf(context, shortName).map((aspect) => ({
    label: aspect.title,
    description: withoutIcons(aspect.current),
    detail: withoutIcons(aspect.reason),
    aspect,
  }));
  const description = withoutIcons(macrosAsText(context.chosen)) || "those of the settings";
  items.push({ label: DEFINES, description, aspect: DEFINES });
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
