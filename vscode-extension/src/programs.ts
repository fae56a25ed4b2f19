// Finds programs and says how to start them, on every system.

import { execFile } from "node:child_process";
import { access, constants, stat } from "node:fs/promises";
import { delimiter, extname, isAbsolute, join } from "node:path";

export interface Launch {
  command: string;
  args: string[];
  options: { cwd: string; env?: NodeJS.ProcessEnv; windowsVerbatimArguments?: boolean; windowsHide: true };
  /** For the log. */
  description: string;
  isPyodide?: true;
}

const IS_WINDOWS = process.platform === "win32";
const WINDOWS_EXTENSIONS = [".exe", ".com", ".bat", ".cmd"];

/** On Windows, the extension may be left out. */
export async function programAt(path: string): Promise<string | undefined> {
  const isWhole = !IS_WINDOWS || WINDOWS_EXTENSIONS.includes(extname(path).toLowerCase());
  for (const candidate of isWhole ? [path] : WINDOWS_EXTENSIONS.map((extension) => path + extension)) {
    if (await isProgram(candidate)) {
      return candidate;
    }
  }
  return undefined;
}

/** The Microsoft Store's programs are app execution aliases: `access` finds them, but `stat` fails. */
async function isProgram(path: string): Promise<boolean> {
  try {
    await access(path, constants.X_OK);
  } catch {
    return false;
  }
  return !(await stat(path).catch(() => undefined))?.isDirectory();
}

/** Never in the working folder, nor in one that is relative to it. */
export async function programsOnPath(name: string, path: string): Promise<string[]> {
  const folders = path.split(delimiter).map((folder) => folder.replace(/^"(.*)"$/, "$1"));
  const found = await Promise.all(folders.filter(isAbsolute).map((folder) => programAt(join(folder, name))));
  return found.filter((each) => each !== undefined);
}

export function isBatchFile(program: string): boolean {
  return IS_WINDOWS && /\.(bat|cmd)$/i.test(program);
}

/** A batch file reads its arguments as code, so give it only fixed, plain words. */
export function launchOf(program: string, args: string[], cwd: string): Launch {
  const description = [program, ...args].join(" ");
  if (!isBatchFile(program)) {
    return { command: program, args, options: { cwd, windowsHide: true }, description };
  }
  // Node refuses to spawn a batch file. cmd.exe expands a variable just once, so a path in one stays text, even with
  // `&` or `%` in it. /q keeps the file's lines out of the protocol's stream.
  return {
    command: process.env.ComSpec ?? "cmd.exe",
    args: ["/d", "/q", "/v:off", "/s", "/c", `""%SHADER_LSP_PROGRAM%" ${args.join(" ")}"`],
    options: {
      cwd,
      env: { ...process.env, SHADER_LSP_PROGRAM: program },
      windowsVerbatimArguments: true,
      windowsHide: true,
    },
    description,
  };
}

/** Nothing, if the program cannot be started or fails. */
export function outputOf({ command, args, options }: Launch): Promise<string | undefined> {
  return new Promise<string | undefined>((resolve) => {
    const child = execFile(command, args, { ...options, timeout: 60_000 }, (error, output) =>
      resolve(error ? undefined : output),
    );
    child.stdin?.end();
  }).catch(() => undefined);
}
