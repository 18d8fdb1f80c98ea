import { readFileSync } from "node:fs";

/** The TypeScript samples of a Markdown page, each with the line on which it starts. */
export function samplesOf(page) {
  const text = readFileSync(page, "utf8");
  return Array.from(text.matchAll(/^```(?:ts|js|typescript|javascript)\n(.*?)^```$/gms), (match) => ({
    page,
    line: text.slice(0, match.index).split("\n").length,
    code: match[1],
  }));
}
