// The card that describes the cell under the pointer.

import type { Layout, Piece } from "../src/picture-data.ts";
import { bytes, element } from "./dom.ts";

const MARGIN = 6;
const card = element("div", "tooltip");
card.role = "tooltip";

export function hideTooltip(): void {
  card.remove();
}

export function attachTooltip(target: HTMLElement, content: () => Node[]): void {
  function show(): void {
    card.replaceChildren(...content());
    card.style.left = "0";
    document.body.append(card);
    const { left, top, bottom } = target.getBoundingClientRect();
    const fitsBelow = bottom + card.offsetHeight + 2 * MARGIN < window.innerHeight;
    const rightmost = document.documentElement.clientWidth - card.offsetWidth - MARGIN;
    card.style.left = `${Math.max(MARGIN, Math.min(left, rightmost))}px`;
    card.style.top = `${fitsBelow ? bottom + MARGIN : top - card.offsetHeight - MARGIN}px`;
  }
  target.addEventListener("pointerenter", show);
  target.addEventListener("focus", show);
  target.addEventListener("pointerleave", hideTooltip);
  target.addEventListener("blur", hideTooltip);
}

/** Where the piece lies under each rule, and why it lies where it does under the one pointed at. */
export function describePiece(piece: Piece, own: Layout, all: Layout[]): Node[] {
  const rows = all.flatMap((layout) => {
    const twin = layout.pieces.find((each) => each.path === piece.path);
    const texts = twin && [layout.rule, `offset ${twin.offset}`, bytes(twin.size)];
    return texts ? [element("tr", layout === own ? "own" : "", ...texts.map((text) => element("td", "", text)))] : [];
  });
  const reason = piece.reason.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
  return [
    element("div", "subject", element("strong", "", piece.path), element("code", "", piece.type)),
    element("table", "", ...rows),
    element("p", "", ...reason),
  ];
}
