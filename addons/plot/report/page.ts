import { COLORS } from "../draw/colors.js";
import { FONT_FAMILY } from "../draw/text.js";
import { html, type Part } from "./html.js";

const VARIABLES = Object.entries(COLORS).map(
  ([name, [light, dark]]) => `--${name}: light-dark(${light}, ${dark});`,
);

const STYLE = `
:root { color-scheme: light dark; ${VARIABLES.join(" ")} font: 16px/1.5 ${FONT_FAMILY}; }
* { box-sizing: border-box; }
body { max-width: 1096px; margin: 0 auto; padding: 24px 20px 48px; color: var(--ink); background: light-dark(#f3f5f7, #0c0f12); overflow-wrap: anywhere; }
h1 { margin: 8px 0 4px; font-size: 1.9rem; line-height: 1.2; }
h2 { margin: 44px 0 8px; font-size: 1.35rem; }
p, ul { max-width: 48rem; margin: 0 0 16px; }
small { display: block; color: var(--muted); font-size: 0.82rem; font-weight: 400; line-height: 1.35; }
header p { color: var(--muted); }
.verdict { font-size: 1.2rem; }
figure, .table, .tiles > div, aside { border-radius: 8px; background: var(--paper); box-shadow: 0 0 0 1px var(--grid); }
aside { margin: 16px 0; padding: 12px 16px; border-left: 4px solid var(--orange); }
aside p, aside ul { margin: 0; }
aside ul { padding-left: 20px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(150px, 1fr)); gap: 16px; margin: 16px 0; }
.tiles > div { padding: 14px 16px; }
.tiles span { display: block; }
.tiles strong { display: block; font-size: 1.9rem; line-height: 1.25; }
.figures { display: flex; flex-wrap: wrap; gap: 16px; align-items: start; margin: 16px 0; }
figure { max-width: 100%; margin: 0; }
figure:not(.own), .figures > p, .figures > .table { width: min(520px, max(50% - 8px, 440px)); margin: 0; }
figure.own { overflow-x: auto; }
img { display: block; max-width: max(100%, 520px); }
svg { display: block; width: 100%; height: auto; }
.narrow { display: none; }
.table { max-width: 48rem; margin: 16px 0; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.94rem; }
th, td { padding: 8px 14px; text-align: left; vertical-align: top; }
thead th { color: var(--muted); font-size: 0.82rem; font-weight: 400; overflow-wrap: normal; }
tbody tr { border-top: 1px solid var(--grid); }
tbody th:has(small) { min-width: min(13rem, 32vw); }
.number { text-align: right; font-variant-numeric: tabular-nums; }
td.number { white-space: nowrap; }
summary { color: var(--blue); cursor: pointer; }
@media (max-width: 480px) {
  body { padding: 12px 12px 32px; }
  h1, .tiles strong { font-size: 1.5rem; }
  th, td { padding: 8px; }
  .tiles { grid-template-columns: 1fr; gap: 8px; }
  .tiles strong { float: right; margin-left: 12px; }
  figure:not(.own), .figures > p, .figures > .table { width: 100%; }
  .wide { display: none; }
  .narrow { display: block; }
}
@media print {
  figure, tr, aside { break-inside: avoid; }
  h2 { break-after: avoid; }
  figure:not(.own), .figures > p, .figures > .table { width: calc(50% - 8px); }
}
`;

/** A whole document. Its policy lets it run no script and fetch nothing. */
export function page(title: string, subtitle: string, ...parts: Part[]): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<title>${title}</title>
<style>${{ markup: STYLE }}</style>
</head>
<body>
<header><h1>${title}</h1><p>${subtitle}</p></header>
<main>
${parts}
</main>
</body>
</html>
`.markup;
}
