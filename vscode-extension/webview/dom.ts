/** The only way that this page makes elements. Strings become text nodes, so a shader's names stay text. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(className: string, onClick: () => void, ...children: (Node | string)[]): HTMLButtonElement {
  const made = element("button", className, ...children);
  made.addEventListener("click", onClick);
  return made;
}

export function withVariables<T extends HTMLElement>(target: T, variables: Record<string, number>): T {
  for (const [name, value] of Object.entries(variables)) {
    target.style.setProperty(`--${name}`, String(value));
  }
  return target;
}

export function bytes(count: number): string {
  return `${count} ${count === 1 ? "byte" : "bytes"}`;
}
