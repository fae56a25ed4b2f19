// "Check Workspace": the server publishes what it finds, and this says how it went.

import * as vscode from "vscode";
import type { Server } from "./server.ts";

interface Counts {
  files: number;
  errors: number;
  warnings: number;
  cancelled: boolean;
}

function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export async function checkWorkspace(server: Server, allBranches: boolean): Promise<void> {
  const { files, errors, warnings, cancelled } = await server.run<Counts>("shaderLsp.checkWorkspace", { allBranches });
  if (errors + warnings > 0) {
    await vscode.commands.executeCommand("workbench.actions.view.problems");
  }
  const found = `${counted(errors, "error")} and ${counted(warnings, "warning")} in ${counted(files, "file")}`;
  void vscode.window.showInformationMessage(cancelled ? `The check was cancelled, with ${found}.` : `Found ${found}.`);
}
