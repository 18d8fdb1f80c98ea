import { readFileSync } from "node:fs";

export interface Sample {
  page: string;
  /** The line on which it starts. */
  line: number;
  code: string;
}

/** The TypeScript and JavaScript samples of a Markdown page. */
export function samplesOf(page: string, text = readFileSync(page, "utf8")): Sample[] {
  return Array.from(text.matchAll(/^```(?:ts|js|typescript|javascript)\n(.*?)^```$/gms), (match) => ({
    page,
    line: text.slice(0, match.index).split("\n").length,
    code: match[1],
  }));
}
