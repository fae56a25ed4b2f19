// The machine's files and programs, for Python. Answers are JSON, since a string crosses into Python much faster
// than an object does. A failure is an object with the error's code.

import { spawnSync } from "node:child_process";
import {
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const NO_THROW = { bigint: true, throwIfNoEntry: false } as const;

function failure(error: unknown): string {
  return JSON.stringify({ code: (error as NodeJS.ErrnoException).code });
}

function answer(compute: () => unknown): string {
  try {
    return JSON.stringify(compute() ?? { code: "ENOENT" });
  } catch (error) {
    return failure(error);
  }
}

export function describe(): string {
  return answer(() => ({ isWindows: process.platform === "win32", folder: process.cwd(), variables: process.env }));
}

export function stat(path: string, followsLinks: boolean): string {
  return answer(() => {
    const it = followsLinks ? statSync(path, NO_THROW) : lstatSync(path, NO_THROW);
    return (
      it && [it.mode, it.ino, it.dev, it.nlink, it.uid, it.gid, it.size, it.atimeNs, it.mtimeNs, it.ctimeNs].join()
    );
  });
}

/** Each name, with its kind as `ls -l` writes it. */
export function entries(path: string): string {
  return answer(() =>
    readdirSync(path, { withFileTypes: true }).map((each) => [
      each.name,
      each.isFile() ? "-" : each.isDirectory() ? "d" : each.isSymbolicLink() ? "l" : "?",
    ]),
  );
}

export function readlink(path: string): string {
  return answer(() => readlinkSync(path));
}

export function realpath(path: string): string {
  return answer(() => realpathSync.native(path));
}

export function read(path: string): Uint8Array | string {
  try {
    return new Uint8Array(readFileSync(path)); // Pyodide takes no Buffer
  } catch (error) {
    return failure(error);
  }
}

/** Bytes come and go as Latin-1 text. */
export function write(path: string, bytes: string): string {
  return answer(() => writeFileSync(path, bytes, "latin1") ?? true);
}

export function makeTemporaryFolder(prefix: string): string {
  return answer(() => mkdtempSync(join(tmpdir(), prefix)));
}

export function remove(folder: string): string {
  return answer(() => rmSync(folder, { recursive: true }) ?? true);
}

export function run(program: string, args: string, cwd: string, seconds: number): string {
  const options = { cwd, timeout: seconds * 1000, maxBuffer: 1 << 28, windowsHide: true, input: "" };
  const { error, status, stdout, stderr } = spawnSync(program, JSON.parse(args), { ...options, encoding: "latin1" });
  return error ? failure(error) : JSON.stringify([status ?? 1, stdout, stderr]);
}
