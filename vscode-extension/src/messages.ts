// What the user is told.

import * as vscode from "vscode";
import { MessageType, type ShowMessageParams } from "vscode-languageclient/node";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A notification turns `[text](command:...)` into a link, and the text may come from a workspace's settings. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "] (");
}

/** The server's messages quote the names of files. */
export function showMessage({ type, message }: ShowMessageParams): void {
  const { showErrorMessage, showWarningMessage, showInformationMessage } = vscode.window;
  const notError = type === MessageType.Warning ? showWarningMessage : showInformationMessage;
  void (type === MessageType.Error ? showErrorMessage : notError)(withoutLinks(message));
}
