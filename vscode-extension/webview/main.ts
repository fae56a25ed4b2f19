// The page of the memory layout panel. It only draws: every byte range comes from the server.

import type { Block, FromPage, PageState, Picture, ToPage } from "../src/picture-data.ts";
import { drawBlock } from "./block.ts";
import { element } from "./dom.ts";
import { hideTooltip } from "./tooltip.ts";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPage): void;
  getState(): PageState | undefined;
  setState(state: PageState): void;
};

const host = acquireVsCodeApi();
const compared = new Map(host.getState()?.compared);
const main = document.body.appendChild(element("main", ""));
let source = host.getState()?.source;
let picture: Picture = { rowBytes: 16, blocks: [] };
let cursorLine: number | undefined;
/** Most edits move a block's declaration at most, so its section is kept while it looks the same. */
let sections: { looks: string; section: HTMLElement }[] = [];

function draw(): void {
  host.setState({ source, compared: [...compared] });
  const before = sections;
  sections = picture.blocks.map((block, index) => {
    const looks = JSON.stringify([block, compared.get(block.name)], (key, value) => (key === "location" ? 0 : value));
    return before[index]?.looks === looks ? before[index] : { looks, section: drawSection(block, index) };
  });
  if (sections.length === 0) {
    showNotice("This shader has no uniform or storage blocks.");
  } else if (sections.length !== before.length || sections.some((each, index) => each !== before[index])) {
    hideTooltip();
    main.replaceChildren(...sections.map(({ section }) => section), legend());
  }
  markCursor();
}

function drawSection(block: Block, index: number): HTMLElement {
  return drawBlock(block, picture.rowBytes, compared.get(block.name), {
    reveal(member) {
      const latest = picture.blocks[index];
      const location = (member === undefined ? latest : latest?.members[member])?.location;
      if (location) {
        host.postMessage({ kind: "reveal", location });
      }
    },
    compare(rule) {
      const position = [...main.querySelectorAll(".choice")].indexOf(document.activeElement as Element);
      compared.set(block.name, rule);
      draw();
      main.querySelectorAll<HTMLElement>(".choice")[position]?.focus();
    },
  });
}

function legend(): HTMLElement {
  const entry = (sample: string, text: string) => element("span", "", element("i", sample), text);
  const hint = element("span", "", "Click a member to go to it");
  return element("footer", "", entry("padding", "padding"), entry("moved", "moves under this rule"), hint);
}

function showNotice(text: string): void {
  sections = [];
  hideTooltip();
  main.replaceChildren(element("p", "notice", text));
}

function markCursor(): void {
  sections.forEach(({ section }, index) => {
    const isAtCursor = (member: string) => {
      const location = picture.blocks[index]?.members[Number(member)]?.location;
      return location?.uri === source && location?.range.start.line === cursorLine;
    };
    for (const cell of section.querySelectorAll<HTMLElement>(".data")) {
      cell.classList.toggle("at-cursor", (cell.dataset.members ?? "").split(",").some(isAtCursor));
    }
  });
}

window.addEventListener("scroll", hideTooltip);
window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "picture") {
    cursorLine = data.source === source ? cursorLine : undefined;
    ({ source, picture } = data);
    draw();
  } else if (data.kind === "cursor") {
    cursorLine = data.line;
    markCursor();
  } else if (data.kind === "notice") {
    showNotice(data.text);
  }
});
host.postMessage({ kind: "ready" });
