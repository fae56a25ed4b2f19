// Builds the .vsix: the extension, the picture's script, and the server with its pure-Python dependencies.

import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  existsSync,
  globSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build, type Metafile } from "esbuild";
import { bundlePyodide } from "./pyodide.ts";
import { INJECTIONS } from "./string-grammars.ts";

const python = process.env.PYTHON ?? (process.platform === "win32" ? "python" : "python3");

function pip(...args: string[]): void {
  execFileSync(python, ["-m", "pip", "--quiet", "--disable-pip-version-check", ...args], { stdio: "inherit" });
}

/** Pygments has hundreds, which would be a fifth of the .vsix. Those that we import stay, and those that they do. */
function dropUnusedLexers(): void {
  const folder = "bundled/pygments/lexers";
  const files = new Set([...globSync("bundled/shader_lsp/**/*.py"), join(folder, "__init__.py")]);
  for (const file of files) {
    for (const [, name] of readFileSync(file, "utf8").matchAll(/from pygments\.lexers(?:\.| import )([a-z_]\w*)/g)) {
      if (existsSync(join(folder, `${name}.py`))) {
        files.add(join(folder, `${name}.py`));
      }
    }
  }
  for (const file of globSync(join(folder, "*.py")).filter((each) => !files.has(each))) {
    rmSync(file);
  }
}

function bundleServer(): void {
  const wheels = mkdtempSync(join(tmpdir(), "shader-lsp-"));
  try {
    pip("wheel", "--no-deps", "--wheel-dir", wheels, "..");
    // Wheels with no compiled code, so that one .vsix serves every platform.
    const anyPlatform = ["--only-binary=:all:", "--implementation=py", "--platform=any", "--python-version=3.11"];
    const ours = readdirSync(wheels).map((name) => join(wheels, name));
    pip("install", "--target=bundled", "--no-compile", "--root-user-action=ignore", ...anyPlatform, ...ours);
  } finally {
    rmSync(wheels, { recursive: true });
  }
  // These hold paths of the machine that builds.
  rmSync("bundled/bin", { recursive: true, force: true });
  for (const name of readdirSync("bundled").filter((each) => each.endsWith(".dist-info"))) {
    rmSync(join("bundled", name, "direct_url.json"), { force: true });
  }
  dropUnusedLexers();
  copyFileSync("bundled/shader_lsp/__main__.py", "bundled/__main__.py");
}

async function bundleScripts(): Promise<Metafile> {
  const common = { bundle: true, minify: true };
  await build({ ...common, entryPoints: ["webview/main.ts"], outfile: "dist/picture.js" });
  await build({ ...common, entryPoints: ["webview/picture.css"], outfile: "dist/picture.css" });
  const extension = { entryPoints: ["src/extension.ts"], outfile: "dist/extension.cjs", external: ["vscode"] };
  return (await build({ ...common, ...extension, platform: "node", metafile: true })).metafile;
}

/** The licences of the npm packages that are compiled in. The Python ones keep theirs in their dist-info folders. */
function notices({ inputs }: Metafile): string {
  const folders = Object.keys(inputs).flatMap((path) => path.match(/^.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
  const sections = [...new Set(folders)].sort().map((folder) => {
    const files = readdirSync(folder).filter((name) => /^licen[sc]e/i.test(name));
    const texts = files.map((name) => readFileSync(join(folder, name), "utf8"));
    return [`===== ${folder.split("node_modules/").at(-1)}`, ...texts].join("\n\n");
  });
  sections.push(readFileSync("pyodide/NOTICE.txt", "utf8"));
  return sections.join("\n\n");
}

/**
 * The extension's page. The Marketplace shows only pictures that are on the web: name the folder that serves
 * docs/images in IMAGES_URL. Without it they are put inside the page, which VS Code itself shows.
 */
function page(): string {
  return readFileSync("README.md", "utf8").replace(/\.\.\/docs\/images\/([\w.-]+)/g, (path, name) => {
    copyFileSync(path, join("dist", name)); // the walkthrough shows the same ones
    const { IMAGES_URL } = process.env;
    return IMAGES_URL ? `${IMAGES_URL}/${name}` : `data:image/png;base64,${readFileSync(path, "base64")}`;
  });
}

for (const folder of ["bundled", "dist"]) {
  rmSync(folder, { recursive: true, force: true });
}
bundleServer();
await bundlePyodide();
writeFileSync("NOTICES.txt", notices(await bundleScripts()));
for (const { grammar } of INJECTIONS) {
  writeFileSync(`dist/${grammar.scopeName}.json`, JSON.stringify(grammar));
}
copyFileSync("../shader-lsp.schema.json", "dist/shader-lsp.schema.json");
copyFileSync("../LICENSE", "LICENSE");
writeFileSync("dist/README.md", page());
await createVSIX({
  readmePath: "dist/README.md",
  rewriteRelativeLinks: false,
  packagePath: "shader-lsp.vsix",
  dependencies: false,
  allowMissingRepository: true,
});
