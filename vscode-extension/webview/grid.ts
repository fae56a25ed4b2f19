// One block under one rule: a ruler, and the rows that the server worked out.

import type { Block, Cell, Layout, Piece, Row } from "../src/picture-data.ts";
import { button, bytes, element, withVariables } from "./dom.ts";
import { drawName } from "./names.ts";
import { attachTooltip, describePiece } from "./tooltip.ts";

// Neighbours lie far apart on the wheel.
const HUES = [250, 60, 155, 330, 200, 25, 295, 110];
const RULER_STEP = 4;

export interface Drawing {
  block: Block;
  layout: Layout;
  rowBytes: number;
  /** The members that have cells, in the order of their colours. */
  coloured: number[];
  reveal(member: number): void;
}

export function drawGrid(drawing: Drawing): HTMLElement {
  const { block, layout, rowBytes } = drawing;
  const declared = new Map(block.layouts[0].pieces.map((piece) => [piece.path, piece.offset]));

  function drawRow(row: Row): HTMLElement {
    const content =
      "fold" in row
        ? element("div", "fold", row.fold)
        : element("div", "cells", ...row.cells.map((cell) => place(cell, row)));
    return element("div", "row", element("span", "offset", String(row.offset)), content);
  }

  function place(cell: Cell, row: Row): HTMLElement {
    const piece = cell.piece === undefined ? undefined : layout.pieces[cell.piece];
    const drawn = piece ? drawPiece(drawing, piece, cell) : drawPadding(cell);
    drawn.classList.toggle("moved", piece !== undefined && (declared.get(piece.path) ?? piece.offset) !== piece.offset);
    return withVariables(drawn, { start: cell.offset - row.offset + 1, size: cell.size });
  }

  const marks = Array.from({ length: rowBytes / RULER_STEP }, (_, at) => element("span", "", `+${at * RULER_STEP}`));
  const ruler = element("div", "row", element("span", "offset"), element("div", "ruler", ...marks));
  const digits = Math.max(3, String(layout.rows.at(-1)?.offset).length);
  return withVariables(element("div", "grid", ruler, ...layout.rows.map(drawRow)), { "row-bytes": rowBytes, digits });
}

function drawPiece({ block, layout, coloured, reveal }: Drawing, piece: Piece, cell: Cell): HTMLElement {
  const name = drawName(block.members[piece.member]?.name ?? "");
  const drawn = button("cell data", () => reveal(piece.member), name, element("span", "caption", piece.caption));
  drawn.classList.toggle("continued", cell.offset > piece.offset);
  drawn.classList.toggle("continues", cell.offset + cell.size < piece.offset + piece.size);
  drawn.classList.toggle("overlaps", cell.overlaps === true);
  drawn.ariaLabel = `${piece.path}: ${piece.type}, offset ${piece.offset}, ${bytes(piece.size)}`;
  drawn.dataset.path = piece.path;
  drawn.dataset.members = [...piece.holders, piece.member].join();
  const warning = cell.overlaps ? [element("p", "warning", "It overlaps another member.")] : [];
  attachTooltip(drawn, () => [...describePiece(piece, layout, block.layouts), ...warning]);
  const hue = HUES[coloured.indexOf(piece.member) % HUES.length] ?? 0;
  return withVariables(drawn, { hue, components: Math.max(1, cell.size / piece.componentSize) });
}

function drawPadding({ offset, size }: Cell): HTMLElement {
  const drawn = element("div", "cell padding", element("span", "", String(size)));
  const description = `${bytes(size)} of padding at offset ${offset}`;
  drawn.role = "img";
  drawn.ariaLabel = description;
  attachTooltip(drawn, () => [element("div", "", description)]);
  return drawn;
}
