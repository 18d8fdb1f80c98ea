import { type Component, saveModel } from "coppice";
import { element, errorLine, messageOf } from "./dom.js";

/** Headline figures, the most important first. */
export function tiles(figures: Readonly<Record<string, string>>): HTMLElement {
  const entries = Object.entries(figures).map(([name, value]) =>
    element("div", {}, element("dt", {}, name), element("dd", {}, value)),
  );
  return element("dl", { className: "tiles" }, ...entries);
}

export function hint(text: string): HTMLElement {
  return element("p", { className: "hint" }, text);
}

/** A row of buttons. What goes wrong in one is told below them. */
export function buttons(actions: Readonly<Record<string, () => void>>): HTMLElement {
  const line = errorLine();
  const row = Object.entries(actions).map(([name, act]) => {
    function onclick(): void {
      line.textContent = "";
      try {
        act();
      } catch (error) {
        line.textContent = messageOf(error);
      }
    }
    return element("button", { type: "button", onclick }, name);
  });
  return element("div", {}, element("div", { className: "actions" }, ...row), line);
}

export function download(name: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([new Uint8Array(bytes)]));
  element("a", { href, download: name }).click();
  // Some browsers open the address only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The action that saves a file for `loadModel`. */
export function saving(name: string, model: Component): Record<string, () => void> {
  return { "Download the model": () => download(`${name}.coppice`, saveModel(model)) };
}
