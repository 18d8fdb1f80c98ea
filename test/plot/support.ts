// Reads a picture back, as far as tests need to.

const CHARACTERS = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"' };

/** The lines of text that are drawn. */
export function textsOf(svg) {
  return Array.from(svg.matchAll(/<text [^>]*>([^<]*)/g), ([, text]) =>
    text.replace(/&\w+;/g, (entity) => CHARACTERS[entity]),
  );
}

/** The attributes of each `tag` element, numbers as numbers, and its `text`. */
export function marksOf(svg, tag) {
  return Array.from(svg.matchAll(new RegExp(`<${tag} ([^>]*)>([^<]*)`, "g")), ([, attributes, text]) => ({
    text,
    ...Object.fromEntries(
      Array.from(attributes.matchAll(/([\w-]+)="([^"]*)"/g), ([, name, value]) => [
        name,
        Number.isNaN(+value) ? value : +value,
      ]),
    ),
  }));
}

/** Turns a horizontal position into a value, as a reader does: from the labels of two ticks. */
export function readingBetween(svg, ...ticks) {
  const labels = marksOf(svg, "text").filter((label) => label["text-anchor"] === "middle");
  const [a, b] = ticks.map((tick) => labels.find(({ text }) => text === tick).x);
  const [low, high] = ticks.map((tick) => Number.parseFloat(tick.replace("−", "-")));
  return (x) => low + ((x - a) / (b - a)) * (high - low);
}

/** By node, the lines in its box and whether it is marked as on the path. */
export function nodesOf(svg) {
  const parts = Array.from(svg.matchAll(/<g data-node="(\d+)"[^>]*>(.*?)<\/g>/g));
  return new Map(
    parts.map(([, node, box]) => [
      Number(node),
      { lines: textsOf(box), isMarked: box.includes('stroke-width="2.5"') },
    ]),
  );
}
