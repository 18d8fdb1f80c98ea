import { keyOf } from "../shared/requests.js";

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

export function button(
  name: string,
  onclick: () => void,
  properties: Partial<HTMLButtonElement> = {},
): HTMLButtonElement {
  return element("button", { type: "button", onclick, ...properties }, name);
}

export function hint(...children: (Node | string)[]): HTMLElement {
  return element("p", { className: "hint" }, ...children);
}

export function errorLine(): HTMLElement {
  return element("p", { className: "error", role: "alert" });
}

/** Leaves an equal text alone, so that a screen reader does not say it again. */
export function setText(node: Node, text: string): void {
  if (node.textContent !== text) node.textContent = text;
}

/** `action`, called only when one of its arguments is another value or object than the last time. */
export function whenChanged<Inputs extends unknown[]>(
  action: (...inputs: Inputs) => void,
): (...inputs: Inputs) => void {
  let last: Inputs | undefined;
  return (...inputs) => {
    if (last?.every((input, i) => Object.is(input, inputs[i]))) return;
    last = inputs;
    action(...inputs);
  };
}

/** `action`, called only when its argument has other contents than the last time. */
export function whenUnequal<Input>(action: (input: Input) => void): (input: Input) => void {
  let last: string | undefined;
  return (input) => {
    const key = keyOf(input);
    if (key !== last) action(input);
    last = key;
  };
}

/**
 * Replaces a container's content. An element with an id hands its focus and its sideways scroll to the new one of that
 * id. Focus that has no such place goes to the container, and not back to the top of the page.
 */
export function refill(container: HTMLElement, children: readonly (Node | string | false)[]): void {
  const focused = container.contains(document.activeElement) ? document.activeElement : null;
  const scrolls = Array.from(container.querySelectorAll(".sheet[id]"), ({ id, scrollLeft }) => ({
    id,
    scrollLeft,
  }));
  container.replaceChildren(...children.filter((child) => child !== false));
  for (const { id, scrollLeft } of scrolls) document.getElementById(id)?.scrollTo({ left: scrollLeft });
  if (!focused) return;
  container.tabIndex = -1;
  (document.getElementById(focused.id) ?? container).focus({ preventScroll: true });
}
