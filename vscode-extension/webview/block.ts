// One block: its heading, its own layout, and another beside it.

import type { Block, Layout } from "../src/picture-data.ts";
import { button, element, withVariables } from "./dom.ts";
import { drawGrid } from "./grid.ts";
import { lettersPerRow } from "./names.ts";

export interface BlockActions {
  /** With no member, the block itself. */
  reveal(member?: number): void;
  compare(rule: string): void;
}

/** `chosen` is the rule to show beside the block's own: "" for none, undefined to have one picked. */
export function drawBlock(
  block: Block,
  rowBytes: number,
  chosen: string | undefined,
  actions: BlockActions,
): HTMLElement {
  const [own, ...others] = block.layouts;
  const picked = others.find((other) => liesDifferently(own, other)) ?? others[0];
  const beside = chosen === "" ? undefined : (others.find((other) => other.rule === chosen) ?? picked);
  const coloured = [...new Set(block.layouts.flatMap(({ pieces }) => pieces.map((piece) => piece.member)))];

  function column(layout: Layout, note: string): HTMLElement {
    const title = element("h3", "", element("span", "rule", layout.rule), element("span", "note", note));
    const grid = drawGrid({ block, layout, rowBytes, coloured, reveal: actions.reveal });
    return element("div", "layout", title, element("p", "summary", layout.summary), grid);
  }

  const columns = [column(own, "as declared"), ...(beside ? [column(beside, difference(own, beside))] : [])];
  const name = button("link", () => actions.reveal(), block.name);
  const heading = element("header", "", element("h2", "", name), element("span", "kind", block.kind));
  if (others.length > 0) {
    heading.append(ruleChooser(others, beside, actions));
  }
  const remarks = block.remarks.map((remark) => element("p", "remark", remark));
  const layouts = withVariables(element("div", "layouts", ...columns), {
    rows: Math.max(own.rows.length, beside?.rows.length ?? 0),
    letters: lettersPerRow(block, rowBytes),
  });
  const section = element("section", "block", heading, ...remarks, layouts);
  section.addEventListener("pointerover", (event) => markTwins(section, event.target));
  section.addEventListener("focusin", (event) => markTwins(section, event.target));
  section.addEventListener("pointerleave", () => markTwins(section, null));
  return section;
}

function ruleChooser(others: Layout[], beside: Layout | undefined, actions: BlockActions): HTMLElement {
  const choices = others.map((layout) => {
    const choice = button("choice", () => actions.compare(layout === beside ? "" : layout.rule), layout.rule);
    choice.ariaPressed = String(layout === beside);
    return choice;
  });
  return element("div", "chooser", element("span", "", "Compare with"), ...choices);
}

function liesDifferently(one: Layout, other: Layout): boolean {
  const places = ({ pieces }: Layout) => pieces.map((piece) => `${piece.path}@${piece.offset}`).join();
  return one.size !== other.size || places(one) !== places(other);
}

function difference(own: Layout, other: Layout): string {
  if (!liesDifferently(own, other)) {
    return "the same";
  }
  const growth = other.size - own.size;
  return growth === 0 ? "members move" : `${Math.abs(growth)} bytes ${growth < 0 ? "smaller" : "larger"}`;
}

/** Lights up the piece under the pointer in both columns. */
function markTwins(section: HTMLElement, target: EventTarget | null): void {
  const path = target instanceof Element ? target.closest<HTMLElement>(".data")?.dataset.path : undefined;
  for (const cell of section.querySelectorAll<HTMLElement>(".data")) {
    cell.classList.toggle("twin", cell.dataset.path === path);
  }
}
