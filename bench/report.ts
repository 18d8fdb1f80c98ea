// Formats results as Markdown tables, and with --write puts them in their places in docs/performance.md.

import { readFileSync, writeFileSync } from "node:fs";
import { cpus } from "node:os";

const PAGE = "docs/performance.md";

export const isWriting = process.argv.includes("--write");

/** The sections named on the command line, or all of them. */
export async function runSections(sections: Record<string, () => Promise<void>>): Promise<void> {
  const named = process.argv.slice(2).filter((argument) => !argument.startsWith("--"));
  const unknown = named.find((name) => !(name in sections));
  if (unknown)
    throw new Error(
      `There is no section "${unknown}". The sections are ${Object.keys(sections).join(", ")}.`,
    );
  for (const name of named.length > 0 ? named : Object.keys(sections)) await sections[name]();
}

export function progress(text: string): void {
  console.error(`… ${text}`);
}

/** Reports a missed target. The benchmark goes on, and exits with an error. */
export function fail(message: string): void {
  console.error(message);
  process.exitCode = 1;
}

/** Fails the command unless a target holds. */
export function gate(holds: boolean, miss: string): void {
  if (!holds) fail(`MISSED: ${miss}`);
}

export function machine(): string {
  return `${cpus()[0].model.trim()}, ${cpus().length} cores, ${process.platform}, Node ${process.versions.node}`;
}

/** Three significant digits, or a whole number where that has more. */
export function figure(value: number): string {
  return value >= 100 ? Math.round(value).toLocaleString("en") : value.toPrecision(3);
}

export function ratio(value: number): string {
  return `${value >= 10 ? Math.round(value).toLocaleString("en") : value.toFixed(value < 3 ? 2 : 1)}×`;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** Prints a table under `title`, which is also the name of its place in the page, if it has one. */
export function publish(
  title: string,
  header: readonly string[],
  rows: readonly (readonly string[])[],
): void {
  const rule = header.map((_, column) => (column === 0 ? "---" : "---:"));
  publishText(title, [header, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n"));
}

export function publishText(title: string, text: string): void {
  console.log(`\n${title}\n\n${text}\n`);
  if (!isWriting) return;
  const [before, rest] = readFileSync(PAGE, "utf8").split(`<!-- ${title} -->`);
  if (rest === undefined) return;
  writeFileSync(PAGE, `${before}<!-- ${title} -->\n\n${text}\n\n${rest.slice(rest.indexOf("<!-- end -->"))}`);
}

/** Costs, where less is better: Coppice's first, then each peer's with how many times Coppice's it is. */
export class Comparison {
  readonly rows: { name: string; costs: number[]; scores?: number[] }[] = [];

  constructor(
    readonly title: string,
    readonly peers: readonly string[],
  ) {}

  add(name: string, costs: number[], scores?: number[]): void {
    this.rows.push({ name, costs, scores });
  }

  publish(): void {
    const lines = this.rows.map(({ name, costs, scores }) => [
      name,
      ...costs.map(
        (cost, i) =>
          `${figure(cost)}${i > 0 ? ` (${ratio(cost / costs[0])})` : ""}${scores ? ` · ${scores[i].toFixed(3)}` : ""}`,
      ),
    ]);
    const ratios = this.rows.map(({ costs }) => costs.slice(1).map((cost) => cost / costs[0]));
    const means = ratios[0].map((_, peer) => `**${ratio(geometricMean(ratios.map((row) => row[peer])))}**`);
    const header = ["", "Coppice", ...this.peers];
    publish(this.title, header, lines.length > 1 ? [...lines, ["**Geometric mean**", "", ...means]] : lines);
  }
}
