/** The element that `selector` finds, which the page must have. */
export function find<T extends Element>(
  type: new () => T,
  selector: string,
  within: ParentNode = document,
): T {
  const found = within.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`The page has no ${type.name} at ${selector}.`);
}

/** A new element. Strings among its children are text, never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = Object.assign(document.createElement(tag), properties);
  created.append(...children);
  return created;
}

/** Options whose values are their positions, since a browser tidies the white space in a name. */
export function listOptions(select: HTMLSelectElement, names: readonly string[], chosen: number): void {
  select.replaceChildren(...names.map((name, i) => new Option(name, String(i))));
  select.selectedIndex = chosen;
}

export function errorLine(): HTMLParagraphElement {
  return element("p", { className: "error", role: "alert" });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
