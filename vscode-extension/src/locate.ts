// Decides which program is the server. Knows nothing of VS Code, so that it can be tested without it.

import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { isBatchFile, type Launch, launchOf, outputOf, programAt, programsOnPath } from "./programs.ts";

export interface Search {
  serverSetting: string;
  pythonSetting: string;
  /** The folder that relative settings start from. Absent in an untrusted workspace, which must not supply a program. */
  trustedFolder: string | undefined;
  /** The PATH variable. */
  path: string;
  /** Also the working folder: version managers such as pyenv choose the program by the files there. */
  bundle: string;
  onPassedOver(program: string): void;
}

export class NoServerError extends Error {}

/** As the value of the setting, in place of a program. */
const PYODIDE = "pyodide";
const PYTHONS = ["python3", "python", "py", "python3.15", "python3.14", "python3.13", "python3.12", "python3.11"];
// Keeps the working folder, PYTHONPATH and the user's own packages off the import path.
const ISOLATED = "-I";

export async function locateServer(search: Search): Promise<Launch> {
  const { serverSetting, bundle } = search;
  if (serverSetting) {
    return launchOf(await fromSetting("shaderLsp.server.path", serverSetting, search), ["--stdio"], bundle);
  }
  for (const installed of await programsOnPath("shader-lsp", search.path)) {
    // A version manager's shim outlives the package that it stands for.
    if ((await versionOf(installed, search)) !== undefined) {
      return launchOf(installed, ["--stdio"], bundle);
    }
    search.onPassedOver(installed);
  }
  const python = search.pythonSetting === PYODIDE ? undefined : await findPython(search);
  return python
    ? launchOf(python, [ISOLATED, isBatchFile(python) ? "." : bundle, "--stdio"], bundle)
    : underPyodide(bundle);
}

/** On the editor's own Node. On the desktop that is Electron, which acts as Node only if it is told to. */
function underPyodide(bundle: string): Launch {
  const { command, args, options } = launchOf(process.execPath, [join(bundle, "../dist/pyodide/main.mjs")], bundle);
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1", NODE_OPTIONS: "" };
  const description = `the bundled server under Pyodide, on Node ${process.versions.node}`;
  return { command, args, options: { ...options, env }, description, isPyodide: true };
}

async function findPython(search: Search): Promise<string | undefined> {
  if (search.pythonSetting) {
    const python = await fromSetting("shaderLsp.server.python", search.pythonSetting, search);
    if (!(await isSuitable(python, search))) {
      throw new NoServerError(
        `The setting shaderLsp.server.python names ${python}, which is not Python 3.11 or later.`,
      );
    }
    return python;
  }
  for (const name of PYTHONS) {
    for (const python of await programsOnPath(name, search.path)) {
      if (await isSuitable(python, search)) {
        return python;
      }
      search.onPassedOver(python);
    }
  }
  return undefined;
}

function versionOf(program: string, { bundle }: Search): Promise<string | undefined> {
  return outputOf(launchOf(program, ["--version"], bundle));
}

async function isSuitable(python: string, search: Search): Promise<boolean> {
  return Number((await versionOf(python, search))?.match(/^Python 3\.(\d+)/m)?.[1]) >= 11;
}

async function fromSetting(name: string, value: string, search: Search): Promise<string> {
  const given = value.replace(/^~(?=[/\\])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  let found: string | undefined;
  if (isAbsolute(given)) {
    found = await programAt(given);
  } else if (!/[/\\]/.test(given)) {
    [found] = await programsOnPath(given, search.path);
  } else if (search.trustedFolder) {
    found = await programAt(resolve(search.trustedFolder, given));
  } else {
    throw new NoServerError(`The setting ${name} is a relative path, which needs an open folder that you trust.`);
  }
  if (!found) {
    throw new NoServerError(`The setting ${name} names ${value}, and there is no such program.`);
  }
  return found;
}
