import { Random } from "../../bindings/base/random.js";
import { counted, grouped } from "../../bindings/base/text.js";

/** All rows, or a seeded sample of `most`: one from each of that many equal stretches of the table. */
export function thinnedRows(rowCount: number, most: number): number[] {
  const count = Math.min(rowCount, most);
  const random = new Random(0, "plot");
  const start = (stretch: number): number => Math.floor((stretch * rowCount) / count);
  return Array.from({ length: count }, (_, i) => start(i) + random.below(start(i + 1) - start(i)));
}

/** Says that the dots are a sample, if they are. `figures` names what was computed from every row. */
export function thinningNote(shown: number, rowCount: number, figures: string): string {
  if (shown === rowCount) return "";
  return `The dots are a random ${grouped(shown)} of ${counted(rowCount, "row")}; ${figures} use all.`;
}
