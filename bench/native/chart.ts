import { type Comparison, ratio } from "../report.js";

const COLOURS: Record<string, string> = {
  "scikit-learn": "#0072b2",
  oneDAL: "#e69f00",
  "ONNX Runtime": "#009e73",
};
const PANEL_WIDTH = 440;
const LABEL_WIDTH = 110;
const BAR_HEIGHT = 13;
const GROUP_HEIGHT = 52;
const TOP = 84;
const TICKS = [0.5, 1, 2, 4, 8, 16, 32];

/** Bars of how many times faster Coppice is than each native peer, on a logarithmic scale, one panel per comparison. */
export function speedChart(panels: Record<string, Comparison>): string {
  const titles = Object.keys(panels);
  const bottom = TOP + GROUP_HEIGHT * panels[titles[0]].rows.length;
  const x = (times: number): number => Math.round(LABEL_WIDTH + 46 * Math.log2(times / TICKS[0]));
  const text = (left: number, top: number, words: string, rest = ""): string =>
    `<text x="${left}" y="${top}" ${rest}>${words}</text>`;
  const drawn = Object.values(panels).map(({ rows, peers }, panel) => {
    const grid = TICKS.map(
      (tick) =>
        `<path d="M${x(tick)} ${TOP - 6}V${bottom}" stroke="${tick === 1 ? "#555" : "#e2e5e9"}"/>` +
        text(x(tick), bottom + 16, `${tick}×`, 'text-anchor="middle"'),
    );
    const groups = rows.map(({ name, costs }, row) => {
      const shown = peers
        .map((peer, i) => ({ peer, times: costs[i + 1] / costs[0] }))
        .filter(({ peer }) => peer in COLOURS);
      const top = TOP + row * GROUP_HEIGHT;
      const bars = shown.map(({ peer, times }, i) => {
        const y = top + i * (BAR_HEIGHT + 1);
        const bar = `<path d="M${x(1)} ${y}H${x(times)}v${BAR_HEIGHT}H${x(1)}z" fill="${COLOURS[peer]}"/>`;
        return bar + text(x(Math.max(times, 1)) + 4, y + 11, ratio(times), 'font-size="11"');
      });
      return text(LABEL_WIDTH - 6, top + 7 * shown.length + 4, name, 'text-anchor="end"') + bars.join("");
    });
    const title = text(x(1), TOP - 16, titles[panel], 'font-weight="bold"');
    return `<g transform="translate(${panel * PANEL_WIDTH})">${title}${grid.join("")}${groups.join("")}</g>`;
  });
  const legend = Object.entries(COLOURS).map(
    ([peer, colour], i) =>
      `<rect x="${16 + 110 * i}" y="35" width="12" height="12" fill="${colour}"/>${text(33 + 110 * i, 45, peer)}`,
  );
  const heading = "How many times faster a Coppice forest is, on one thread";
  const [width, height] = [PANEL_WIDTH * titles.length, bottom + 28];
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" role="img" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="system-ui, sans-serif" font-size="12" fill="#1c2127">`,
    `<title>${heading}</title><rect width="100%" height="100%" rx="8" fill="#fff"/>`,
    text(16, 24, heading, 'font-size="15" font-weight="bold"'),
    ...legend,
    ...drawn,
    "</svg>\n",
  ].join("\n");
}
