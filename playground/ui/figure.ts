import { element, errorLine, messageOf } from "./dom.js";

/** Draws a plot for the room that there is. The themes are fixed ones, as the page's policy forbids inline styles. */
export type Draw = (options: { width: number; theme: "light" | "dark" }) => string;

const LEAST_WIDTH = 300;
const darkness = matchMedia("(prefers-color-scheme: dark)");

/** A plot that is drawn again when its width or the colour scheme changes. */
class Figure extends HTMLElement {
  draw: Draw = () => "";
  #drawnFor = "";
  readonly #resizes = new ResizeObserver(() => requestAnimationFrame(this.#refresh));

  connectedCallback(): void {
    this.#refresh();
    this.#resizes.observe(this);
    darkness.addEventListener("change", this.#refresh);
  }

  disconnectedCallback(): void {
    this.#resizes.disconnect();
    darkness.removeEventListener("change", this.#refresh);
  }

  readonly #refresh = (): void => {
    const theme = darkness.matches ? "dark" : "light";
    // The client width is rounded, so it can be more than there is.
    const width = Math.max(this.clientWidth - 1, LEAST_WIDTH);
    if (this.clientWidth === 0 || this.#drawnFor === `${theme} ${width}`) return;
    this.#drawnFor = `${theme} ${width}`;
    try {
      this.innerHTML = this.draw({ width, theme });
    } catch (error) {
      const line = errorLine();
      line.textContent = messageOf(error);
      this.replaceChildren(line);
    }
    // The arrow keys scroll a tree that is too wide.
    this.tabIndex = this.scrollWidth > this.clientWidth ? 0 : -1;
  };
}

customElements.define("plot-figure", Figure);

/** Plots side by side, where there is room. */
export function figures(...draws: Draw[]): HTMLElement {
  const plots = draws.map((draw) => Object.assign(new Figure(), { draw, className: "sheet" }));
  return element("div", { className: "figures" }, ...plots);
}
