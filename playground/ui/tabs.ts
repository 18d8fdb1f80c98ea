import type { Part } from "../page.js";
import { button, element } from "./dom.js";

/** A row of tabs that the arrow keys move through. Each controls the element whose id is its key. */
export function tabs<Key extends string>(
  names: readonly (readonly [key: Key, name: string])[],
  onSelect: (key: Key) => void,
): Part<[selected: Key]> {
  const buttons = names.map(([key, name], i) => {
    const tab = button(name, () => onSelect(key), { id: `${key}-tab`, role: "tab" });
    tab.setAttribute("aria-controls", key);
    tab.onkeydown = (event) => {
      const position = { ArrowLeft: i - 1, ArrowRight: (i + 1) % names.length, Home: 0, End: -1 }[event.key];
      if (position === undefined) return;
      event.preventDefault();
      buttons.at(position)?.focus();
      buttons.at(position)?.click();
    };
    return tab;
  });
  return {
    node: element("div", { role: "tablist", ariaLabel: "Views" }, ...buttons),
    show(selected) {
      buttons.forEach((tab, i) => {
        tab.ariaSelected = String(names[i][0] === selected);
        tab.tabIndex = names[i][0] === selected ? 0 : -1;
      });
    },
  };
}
