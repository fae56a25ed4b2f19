// Asks which block to show as host code, and in which language. views.ts shows it.

import * as vscode from "vscode";
import { fileName } from "./documents.ts";
import type { Server } from "./server.ts";

export interface HostCode {
  block: string;
  format: string;
}

/** The answer of `shaderLsp.hostBlocks`. */
interface HostBlocks {
  blocks: { name: string; refusal: string | null; atLine: boolean }[];
  formats: { format: string; title: string }[];
}

/** The block at the cursor needs no asking. */
export async function pickHostCode(server: Server, shader: vscode.Uri): Promise<HostCode | undefined> {
  const editor = vscode.window.activeTextEditor;
  const line = editor?.document.uri.toString() === shader.toString() ? editor.selection.active.line : undefined;
  const { blocks, formats } = await server.ask<HostBlocks>("shaderLsp.hostBlocks", shader, { line });
  if (blocks.length === 0) {
    void vscode.window.showInformationMessage("This shader has no uniform or storage blocks.");
    return undefined;
  }
  const atCursor = blocks.filter(({ atLine }) => atLine);
  const items = (atCursor.length > 0 ? atCursor : blocks).map(({ name, refusal }) => ({
    label: name,
    detail: refusal ?? undefined,
  }));
  const title = `Blocks of ${fileName(shader)}`;
  const block = (items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { title }))?.label;
  const hosts = formats.map(({ format, title }) => ({ label: title, format }));
  const host = block && (await vscode.window.showQuickPick(hosts, { title: `Show ${block} as` }));
  return host ? { block, format: host.format } : undefined;
}
