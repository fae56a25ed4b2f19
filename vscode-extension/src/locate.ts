// Decides which program is the server. Knows nothing of VS Code, so that it can be tested without it.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { promisify } from "node:util";
import which from "which";

export interface Search {
  serverSetting: string;
  pythonSetting: string;
  /** The folder that relative settings start from. Absent in an untrusted workspace, which must not supply a program. */
  trustedFolder: string | undefined;
  /** The PATH variable. */
  path: string;
  bundle: string;
}

export interface Launch {
  command: string;
  args: string[];
}

export class NoServerError extends Error {}

const PYTHONS = ["python3", "python", "py", "python3.15", "python3.14", "python3.13", "python3.12", "python3.11"];
const VERSION_TEST = "import sys; sys.exit(sys.version_info < (3, 11))";
// Keeps the working folder, PYTHONPATH and the user's own packages off the import path.
const ISOLATED = "-I";

export async function locateServer(search: Search): Promise<Launch> {
  if (search.serverSetting) {
    return { command: await fromSetting("shaderLsp.server.path", search.serverSetting, search), args: ["--stdio"] };
  }
  const [installed] = await onPath("shader-lsp", search);
  if (installed) {
    return { command: installed, args: ["--stdio"] };
  }
  return { command: await findPython(search), args: [ISOLATED, search.bundle, "--stdio"] };
}

async function findPython(search: Search): Promise<string> {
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
    for (const python of await onPath(name, search)) {
      if (await isSuitable(python, search)) {
        return python;
      }
    }
  }
  throw new NoServerError(
    "shader-lsp needs Python 3.11 or later, and there is none on PATH. " +
      "Install it from python.org, or name yours in the setting shaderLsp.server.python.",
  );
}

async function isSuitable(python: string, { bundle }: Search): Promise<boolean> {
  try {
    await promisify(execFile)(python, [ISOLATED, "-c", VERSION_TEST], { cwd: bundle, timeout: 60_000 });
    return true;
  } catch {
    return false;
  }
}

async function fromSetting(name: string, value: string, search: Search): Promise<string> {
  const given = value.replace(/^~(?=[/\\])/, homedir).replace(/^\$\{workspaceFolder\}/, ".");
  let found: string | null | undefined;
  if (isAbsolute(given)) {
    found = await which(given, { nothrow: true });
  } else if (!/[/\\]/.test(given)) {
    [found] = await onPath(given, search);
  } else if (search.trustedFolder) {
    found = await which(resolve(search.trustedFolder, given), { nothrow: true });
  } else {
    throw new NoServerError(`The setting ${name} is a relative path, which needs an open folder that you trust.`);
  }
  if (!found) {
    throw new NoServerError(`The setting ${name} names ${value}, and there is no such program.`);
  }
  return found;
}

/** Folder by folder, since `which` alone would also search the working folder: on Windows, or for "." on PATH. */
async function onPath(name: string, { path }: Search): Promise<string[]> {
  const folders = path.split(delimiter).filter((folder) => isAbsolute(folder));
  const found = await Promise.all(folders.map((folder) => which(join(folder, name), { nothrow: true })));
  return found.filter((each) => each !== null);
}
