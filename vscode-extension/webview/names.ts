// Fits members' names into their cells. A name is never cut: long ones often differ only at the end.

import type { Block } from "../src/picture-data.ts";
import { element, withVariables } from "./dom.ts";

function wordsOf(name: string): string[] {
  return name.split(/(?<=[a-z\d])(?=[A-Z])|(?<=[^_]_)(?=[^_])/);
}

function longestWord(name: string): number {
  return Math.max(1, ...wordsOf(name).map((word) => word.length));
}

/** It wraps between its words. */
export function drawName(name: string): HTMLElement {
  const parts = wordsOf(name).flatMap((word, index) => (index ? [document.createElement("wbr"), word] : [word]));
  return withVariables(element("span", "name", ...parts), { "longest-word": longestWord(name) });
}

/** How many letters a row must hold for each name to fit in its cell, on about two lines. */
export function lettersPerRow({ members, layouts }: Block, rowBytes: number): number {
  const needs = layouts[0].pieces.map(({ member, size }) => {
    const name = members[member]?.name ?? "";
    return Math.max(longestWord(name), name.length / 2) * Math.max(1, rowBytes / Math.max(size, 1));
  });
  return Math.ceil(Math.max(0, ...needs));
}
