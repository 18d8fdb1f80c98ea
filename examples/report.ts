// Gathers plots into one HTML page that needs no other file.

import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";

export interface Section {
  heading: string;
  /** A paragraph below the heading. */
  text?: string;
  /** SVG strings from `coppice/plot`. */
  plots: readonly string[];
}

const STYLE = `
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif; }
  body { max-width: 76rem; margin: 0 auto; padding: 1rem 1rem 3rem; background: light-dark(#f3f5f7, #0c0f12); }
  h2 { margin: 2.5rem 0 0.5rem; }
  p { max-width: 46rem; margin: 0 0 1rem; }
  .plots { display: flex; flex-wrap: wrap; gap: 1rem; align-items: start; }
  figure { max-width: 100%; margin: 0; overflow-x: auto; border-radius: 8px; box-shadow: 0 0 0 1px #8884; }
  svg { display: block; }
`;

/** Writes the page, and returns its absolute path. */
export function writeReport(title: string, sections: readonly Section[], path = "build/report.html"): string {
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${asHtml(title)}</title>
<style>${STYLE}</style>
<h1>${asHtml(title)}</h1>
${sections.map(sectionHtml).join("\n")}
</html>
`;
  const file = resolve(path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, page);
  return file;
}

function sectionHtml({ heading, text, plots }: Section): string {
  const figures = plots.map((svg) => `<figure>${svg}</figure>`).join("\n");
  return `<h2>${asHtml(heading)}</h2>${text ? `<p>${asHtml(text)}</p>` : ""}<div class="plots">${figures}</div>`;
}

function asHtml(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}
