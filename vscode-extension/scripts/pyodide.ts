// Builds dist/pyodide/, which runs the server in bundled/ on machines with no Python.

import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { loadPyodide } from "pyodide";

export async function bundlePyodide(): Promise<void> {
  const outdir = "dist/pyodide";
  const entryPoints = ["pyodide/main.ts", "pyodide/worker.ts"];
  const modules = { format: "esm", platform: "node", target: "node20", outExtension: { ".js": ".mjs" } } as const;
  await build({ ...modules, bundle: true, minify: true, entryPoints, outdir, external: ["ws"] });
  for (const name of ["pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]) {
    copyFileSync(join("node_modules/pyodide", name), join(outdir, name));
  }
  const pyodide = await loadPyodide();
  pyodide.mountNodeFS("/extension", ".");
  pyodide.runPython(`${readFileSync("pyodide/prepare.py", "utf8")}\nmain("/extension")`);
}
