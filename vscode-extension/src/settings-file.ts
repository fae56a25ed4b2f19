// Completion and hovers in shader-lsp.toml. VS Code itself knows no TOML, and the commonest extension for it reads a
// schema only from the web.

import * as vscode from "vscode";
import schemaFile from "../../shader-lsp.schema.json" with { type: "json" };
import { describeKey, type Schema, suggest } from "./settings-schema.ts";

const FILES = { scheme: "file", pattern: "**/shader-lsp.toml" };
const WORD = /"?[\w.-]*[\w-]"?|""?/;
const KEY = /[\w-]+/;
const schema = schemaFile as Schema;

/** The lines above a position, and its own up to there. */
function textUpTo(document: vscode.TextDocument, position: vscode.Position): [string[], string] {
  const lines = document.getText(new vscode.Range(new vscode.Position(0, 0), position)).split(/\r?\n/);
  return [lines.slice(0, -1), lines.at(-1) ?? ""];
}

export function serveSettingsFiles(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider(FILES, {
      provideCompletionItems(document, position) {
        const [above, typed] = textUpTo(document, position);
        const isValue = typed.includes("=");
        const range = document.getWordRangeAtPosition(position, isValue ? WORD : KEY);
        const kind = isValue ? vscode.CompletionItemKind.Value : vscode.CompletionItemKind.Property;
        return suggest(schema, above, typed).map(({ text, description }) => ({
          label: text,
          documentation: description,
          kind,
          range,
        }));
      },
    }),
    vscode.languages.registerHoverProvider(FILES, {
      provideHover(document, position) {
        const range = document.getWordRangeAtPosition(position, KEY);
        const text = range && describeKey(schema, ...textUpTo(document, range.end));
        return text ? new vscode.Hover(new vscode.MarkdownString().appendText(text), range) : undefined;
      },
    }),
  );
}
