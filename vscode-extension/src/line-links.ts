// The cursor in a source or a view highlights the matching lines in the other.

import * as vscode from "vscode";
import type { Listing, Views } from "./views.ts";

export function linkLines(context: vscode.ExtensionContext, views: Views): void {
  const highlight = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor("shaderLsp.linkedLineBackground"),
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.rangeHighlightForeground"),
  });

  function update(): void {
    const active = vscode.window.activeTextEditor;
    for (const editor of vscode.window.visibleTextEditors) {
      const lines = active && active !== editor ? matchingLines(views, active, editor.document.uri) : [];
      const ranges = lines.map((line) => new vscode.Range(line, 0, line, 0));
      editor.setDecorations(highlight, ranges);
      if (ranges[0]) {
        editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      }
    }
  }

  context.subscriptions.push(
    highlight,
    views.onDidRefresh(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor === vscode.window.activeTextEditor) {
        update();
      }
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => views.listingOf(document.uri) && update()),
  );
}

function matchingLines(views: Views, from: vscode.TextEditor, to: vscode.Uri): number[] {
  const cursor = from.selection.active.line;
  const fromListing = views.listingOf(from.document.uri);
  const place = fromListing ? fromListing.sources[cursor] : { uri: from.document.uri.toString(), line: cursor };
  if (!place) {
    return [];
  }
  const toListing = views.listingOf(to);
  if (toListing) {
    return linesFrom(toListing, place.uri, place.line);
  }
  return fromListing && place.uri === to.toString() ? [place.line] : [];
}

function linesFrom({ sources }: Listing, uri: string, line: number): number[] {
  return sources.flatMap((source, index) => (source?.line === line && source.uri === uri ? [index] : []));
}
