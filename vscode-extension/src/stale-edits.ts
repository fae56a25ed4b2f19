// The last check on the server's edits: each must have been computed from the text that it will be applied to.

import * as vscode from "vscode";
import {
  type CodeAction,
  LSPErrorCodes,
  type Middleware,
  ResponseError,
  TextDocumentEdit,
  type WorkspaceEdit,
} from "vscode-languageclient/node";
import { fileName, openDocument } from "./documents.ts";
import { withoutLinks } from "./messages.ts";

export const refuseStaleEdits: NonNullable<Middleware["sendRequest"]> = async (type, params, token, next) => {
  const result = await next(type, params, token);
  const method = typeof type === "string" ? type : type.method;
  if (method === "textDocument/rename") {
    refuseIfStale(result as WorkspaceEdit | null);
  } else if (method === "codeAction/resolve") {
    refuseIfStale((result as CodeAction).edit);
  } else if (method === "textDocument/codeAction" && Array.isArray(result)) {
    return result.filter(({ edit }: CodeAction) => !staleDocument(edit)) as typeof result;
  }
  return result;
};

function refuseIfStale(edit: WorkspaceEdit | null | undefined): void {
  const document = staleDocument(edit);
  if (document) {
    const name = withoutLinks(fileName(document.uri));
    const message = `${name} has changes that the server had not seen, so nothing was edited. Try again.`;
    throw new ResponseError(LSPErrorCodes.RequestFailed, message);
  }
}

/** An edit with no version was computed from the disk. */
function staleDocument(edit: WorkspaceEdit | null | undefined): vscode.TextDocument | undefined {
  for (const { textDocument } of edit?.documentChanges?.filter(TextDocumentEdit.is) ?? []) {
    const document = openDocument(vscode.Uri.parse(textDocument.uri));
    const { version } = textDocument;
    if (document && (typeof version === "number" ? version !== document.version : document.isDirty)) {
      return document;
    }
  }
  return undefined;
}
