import { CoppiceError } from "../../bindings/base/errors.js";
import { show } from "../../bindings/base/text.js";
import type { Row } from "./rows.js";

/** An error for a file that can be read in two ways. `remedy` completes "Pass …". */
export function ambiguous(finding: string, remedy: string): CoppiceError {
  return new CoppiceError("AMBIGUOUS_CSV", `${finding} Pass ${remedy}.`);
}

export function misquoted({ line }: Pick<Row, "line">): CoppiceError {
  return new CoppiceError(
    "INVALID_CSV",
    `Line ${line} has a quoted cell that is not closed, or that has text after its closing quote. ` +
      "Write a quote inside a quoted cell twice, or pass quote: false if quotes are ordinary text in this file.",
  );
}

export function showRow({ cells }: Row): string {
  return show(cells.join(", "));
}
