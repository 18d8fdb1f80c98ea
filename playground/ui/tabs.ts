/** Makes `list` a row of tabs that the arrow keys move through. It reports the first and each later choice. */
export function setUpTabs(list: HTMLElement, onSelect: (panelId: string) => void): void {
  const tabs = Array.from(list.querySelectorAll<HTMLElement>("[role=tab]"));

  function select(chosen: HTMLElement): void {
    for (const tab of tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
    }
    onSelect(chosen.getAttribute("aria-controls") ?? "");
  }

  tabs.forEach((tab, i) => {
    tab.addEventListener("click", () => select(tab));
    tab.addEventListener("keydown", (event) => {
      const position = { ArrowLeft: i - 1, ArrowRight: (i + 1) % tabs.length, Home: 0, End: -1 }[event.key];
      const next = position === undefined ? undefined : tabs.at(position);
      if (!next) return;
      event.preventDefault();
      next.focus();
      select(next);
    });
  });
  select(tabs.find((tab) => tab.ariaSelected === "true") ?? tabs[0]);
}
