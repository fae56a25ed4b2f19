// The answer of `shaderLsp.layoutPicture`, and the messages between the panel and its page.

import type { Location } from "vscode-languageclient";

export interface Picture {
  rowBytes: number;
  blocks: Block[];
}

export interface Block {
  name: string;
  kind: string;
  remarks: string[];
  location: Location | null;
  members: { name: string; location: Location | null }[];
  /** Under its own rule, and then under the others. */
  layouts: [Layout, ...Layout[]];
}

export interface Layout {
  rule: string;
  size: number;
  summary: string;
  pieces: Piece[];
  rows: Row[];
}

export interface Piece {
  /** Indices into the block's members: the piece's own, and those that lead to it. */
  member: number;
  holders: number[];
  path: string;
  caption: string;
  type: string;
  offset: number;
  size: number;
  componentSize: number;
  reason: string;
}

export type Row = { offset: number; cells: Cell[] } | { offset: number; fold: string; size: number | null };

/** Padding, if it has no piece. */
export interface Cell {
  offset: number;
  size: number;
  piece?: number;
  overlaps?: boolean;
}

export type ToPage =
  | { kind: "picture"; source: string; picture: Picture }
  | { kind: "notice"; text: string }
  | { kind: "cursor"; line: number };

export type FromPage = { kind: "ready" } | { kind: "reveal"; location: Location };

/** What VS Code keeps for the page while it is hidden, and across a reload. */
export interface PageState {
  source?: string;
  /** The rule beside each block, by the block's name; "" for none. */
  compared: [string, string][];
}
