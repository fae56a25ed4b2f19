// Drives the packaged extension in a real VS Code: code-server, seen through Chromium.

import assert from "node:assert/strict";
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  globSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type Browser, chromium, type FrameLocator, type Locator, type Page } from "playwright-core";
import which from "which";

const PATIENCE = 1000 * Number(process.env.EDITOR_PATIENCE_SECONDS ?? 180);
const EXTENSION = join(import.meta.dirname, "..");
const BROWSER_FLAGS = [
  "--disable-gpu",
  "--disable-lcd-text",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];
const QUIET_WINDOW = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Default Dark Modern",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.inlayHints.enabled": "off",
  "editor.quickSuggestions": { other: "off" },
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
};

export interface Setup {
  /** Beside copies of the examples. */
  files?: Record<string, string>;
  settings?: object;
  /** Whether the folder starts out untrusted. */
  isUntrusted?: boolean;
  /** The roots of a multi-root workspace, by their paths in the folder. */
  roots?: string[];
  /** Whether PATH has no Python, so that the server runs under Pyodide. */
  lacksPython?: boolean;
  /** Whether the first file holds no shader, so that no status item is waited for. */
  isHost?: boolean;
  size?: { width: number; height: number };
  scale?: number;
}

/** Repeats an assertion until it holds. */
export async function eventually<T>(check: () => Promise<T> | T): Promise<T> {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await delay(200);
    }
  }
}

export class Editor {
  readonly home = realpathSync(mkdtempSync(join(tmpdir(), "shader-lsp-")));
  readonly folder = join(this.home, "shaders");
  page!: Page;
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;

  async start(firstFile: string, setup: Setup = {}): Promise<void> {
    cpSync(join(EXTENSION, "../examples"), this.folder, { recursive: true });
    for (const [name, text] of Object.entries(setup.files ?? {})) {
      this.write(name, text);
    }
    this.write("../data/User/settings.json", JSON.stringify({ ...QUIET_WINDOW, ...setup.settings }));
    const address = await this.startServer(setup);
    this.browser = await chromium.launch({ executablePath: which.sync("chromium"), args: BROWSER_FLAGS });
    const viewport = setup.size ?? { width: 1500, height: 1000 };
    this.page = await this.browser.newPage({ viewport, deviceScaleFactor: setup.scale });
    this.page.setDefaultTimeout(PATIENCE);
    const workspace = join(this.folder, "all.code-workspace");
    if (setup.roots) {
      writeFileSync(workspace, JSON.stringify({ folders: setup.roots.map((path) => ({ path })) }));
    }
    const query = new URLSearchParams(setup.roots ? { workspace } : { folder: this.folder });
    await this.page.goto(`http://${address}/?${query}`);
    await this.page.locator(".explorer-folders-view").getByText(firstFile, { exact: true }).dblclick();
    await (setup.isHost ? this.pane(firstFile) : this.status.filter({ hasText: "·" })).waitFor();
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.command("Developer: Reload Window")]);
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    if (this.server?.pid && this.server.exitCode === null) {
      process.kill(-this.server.pid, "SIGKILL"); // the launcher and all its children
      await once(this.server, "exit");
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }

  /** Files that start with `#!` can be run. */
  write(name: string, text: string): void {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }

  read(name: string): string {
    return readFileSync(join(this.folder, name), "utf8");
  }

  /** The extension's log channel. */
  get log(): string {
    const files = globSync(join(this.home, "data/logs/**/Shader LSP.log"));
    return files.map((file) => readFileSync(file, "utf8")).join("");
  }

  get status(): Locator {
    return this.page.locator('[id="shader-lsp.shader-lsp.context"]');
  }

  get notices(): Locator {
    return this.page.locator(".notifications-toasts");
  }

  get picture(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** The text editor that shows a file or view, by its name. */
  pane(name: string): Locator {
    const end = `/${encodeURIComponent(name)}`;
    return this.page.locator(`.editor-instance .monaco-editor:is([data-uri$="${end}"], [data-uri*="${end}?"])`);
  }

  /** The lines in sight, from the top. */
  linesOf(name: string): Promise<string[]> {
    return this.pane(name).locator(".view-lines").first().evaluate(linesInOrder, null);
  }

  /** The lines that are marked as matching the cursor in the other pane. */
  linkedLinesOf(name: string): Promise<string[]> {
    return this.pane(name).locator(".view-lines").first().evaluate(linesInOrder, "[class*=TextEditorDecorationType]");
  }

  /** Waits until a line in sight matches. */
  async expectLine(name: string, pattern: RegExp): Promise<void> {
    await eventually(async () => assert.match((await this.linesOf(name)).join("\n"), pattern));
  }

  command(title: string): Promise<void> {
    return this.quickOpen(`>${title}`, title);
  }

  /** The extension says that it is active only after it has seen the open documents. */
  async expectNoServer(): Promise<void> {
    await eventually(() => assert.match(this.log, /is active/));
    assert.doesNotMatch(this.log, /needs the server|Starting/);
  }

  async closeAll(): Promise<void> {
    await this.command("File: Save All Files");
    await this.page.locator(".tab.dirty").first().waitFor({ state: "detached" });
    await this.command("View: Close All Editor Groups");
    await this.page.locator(".tab").first().waitFor({ state: "detached" });
  }

  /** Closes every tab first. */
  async open(name: string): Promise<void> {
    await this.closeAll();
    await this.switchTo(name);
  }

  async switchTo(name: string): Promise<void> {
    await this.quickOpen(name, name);
    await this.pane(name).locator(".view-line").first().waitFor();
  }

  /** Tries again if the list is closed by something that takes the focus, or was made before its entry existed. */
  quickOpen(typed: string, label: string | RegExp): Promise<void> {
    const timeout = PATIENCE / 12;
    return eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(typed, { timeout });
      await this.entry(label).click({ timeout });
    });
  }

  /** An entry of the quick pick that is open. */
  entry(label: string | RegExp): Locator {
    return this.page.locator(".quick-input-list .label-name").getByText(label, { exact: true }).first();
  }

  async moveTo(line: number, column: number): Promise<void> {
    await this.quickOpen(`:${line}:${column}`, new RegExp(`line ${line}\\b`));
    await this.cursor.getByText(`Ln ${line}, Col ${column}`).waitFor();
  }

  async insertAt(line: number, column: number, text: string): Promise<void> {
    await this.moveTo(line, column);
    await this.page.keyboard.insertText(text);
  }

  get cursor(): Locator {
    return this.page.locator('[id="status.editor.selection"]');
  }

  async hoverAt(line: number, column: number): Promise<Locator> {
    await this.moveTo(line, column);
    await this.command("Show or Focus Hover");
    return this.page.locator(".monaco-editor .monaco-hover:visible");
  }

  async renameAt(line: number, column: number, name: string): Promise<void> {
    await this.moveTo(line, column);
    await this.page.keyboard.press("F2");
    await this.page.locator(".rename-box input:visible").fill(name);
    await this.page.keyboard.press("Enter");
  }

  /** Runs a code action at the cursor. The list takes no click before the pointer has moved over it. */
  async codeAction(title: string | RegExp): Promise<void> {
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      await row.waitFor({ timeout: PATIENCE / 12 });
    });
    await row.hover({ force: true });
    await row.click();
  }

  /** Holds only what code-server needs to start. */
  private folderOfPrograms(): string {
    const folder = join(this.home, "bin");
    mkdirSync(folder);
    for (const name of ["node", "sh", "bash", "dirname", "readlink", "uname"]) {
      symlinkSync(which.sync(name), join(folder, name));
    }
    return folder;
  }

  private async startServer({ isUntrusted, lacksPython }: Setup): Promise<string> {
    // With no shader-lsp on PATH, the copy in the .vsix is the one that runs.
    const hasServer = (folder: string) => which.sync(join(folder, "shader-lsp"), { nothrow: true });
    const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !hasServer(folder));
    const env = {
      ...process.env,
      PATH: lacksPython ? this.folderOfPrograms() : folders.join(delimiter),
      EXTENSIONS_GALLERY: "{}",
      XDG_CONFIG_HOME: this.home,
      XDG_DATA_HOME: this.home,
      XDG_CACHE_HOME: this.home,
      VSCODE_CLI: "1", // or PATH is read anew from a login shell
    };
    const program = which.sync("code-server");
    const flags = ["--user-data-dir", join(this.home, "data"), "--extensions-dir", join(this.home, "extensions")];
    flags.push("--disable-telemetry", "--disable-update-check");
    execFileSync(program, [...flags, "--install-extension", join(EXTENSION, "shader-lsp.vsix")], { env });
    flags.push("--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy");
    flags.push(...(isUntrusted ? [] : ["--disable-workspace-trust"]));
    this.server = spawn(program, flags, { env, detached: true, stdio: ["ignore", "pipe", "ignore"] });
    let output = "";
    this.server.stdout?.on("data", (chunk) => {
      output += chunk;
    });
    return eventually(() => {
      const address = output.match(/listening on http:\/\/([\d.:]+)/)?.[1];
      if (!address) {
        throw new Error(`code-server did not start:\n${output}`);
      }
      return address;
    });
  }
}

/** Runs in the page. An editor keeps its lines in no order, and a line's marks in an overlay at the same height. */
function linesInOrder(container: Element, mark: string | null): string[] {
  const marks = mark ? [...(container.parentElement?.querySelectorAll(`.view-overlays ${mark}`) ?? [])] : undefined;
  return [...container.querySelectorAll<HTMLElement>(".view-line")]
    .filter((line) => !marks || marks.some((each) => each.parentElement?.style.top === line.style.top))
    .sort((one, other) => one.offsetTop - other.offsetTop)
    .map((line) => line.textContent.replaceAll("\u00a0", " "));
}
