// Turns the input into text whose lines end in "\n". Lines that are left out become empty, so numbering holds.

import { CoppiceError } from "../../bindings/base/errors.js";
import { bytesOf } from "../../bindings/base/file-kind.js";
import { show } from "../../bindings/base/text.js";
import { checkLimit } from "../../bindings/data/limits.js";
import type { CsvSettings } from "./options.js";

/** Just under the longest string that V8 can hold. */
export const MAX_BYTES = 500_000_000;
/** One line without a delimiter, that starts as a path or ends as a file's name does. */
const FILE_NAME = /^(?=[^\n,;\t]{1,2000}$)([.~]*[/\\]|[a-z]+:[/\\]|.*\.(csv|tsv|txt|gz)$)/i;

export interface CsvText {
  readonly text: string;
  /** The delimiter that the options or Excel's `sep=` line give. */
  readonly delimiter: string | null;
}

export function prepareText(input: unknown, settings: CsvSettings): CsvText {
  let text = tidyLineEnds(decode(input, settings.encoding).replace(/^\ufeff+/, ""));
  if (FILE_NAME.test(text)) {
    throw new CoppiceError(
      "INVALID_INPUT",
      `readCsv takes a file's text or bytes, not its name ${show(text)}.`,
    );
  }
  if (!text.endsWith("\n")) text += "\n";
  // A Markdown code fence around the table.
  if (text.startsWith("```")) text = text.replace(/^.*/, "").replace(/\n```\s*$/, "\n");
  const hint = /^"?sep=([^\n"])"?[,;\t ]*(?=\n)/i.exec(text);
  text = blankLines(text.slice(hint?.[0].length), settings.skipLines ?? 0);
  return {
    text: withoutFooter(text, settings.skipFooter ?? 0),
    delimiter: settings.delimiter ?? hint?.[1] ?? null,
  };
}

function decode(given: unknown, encoding: string): string {
  const input = typeof given === "string" ? given : bytesOf(given);
  if (input === undefined) {
    throw new CoppiceError(
      "INVALID_INPUT",
      `readCsv takes a string, a Uint8Array or an ArrayBuffer, but got ${show(given)}.`,
    );
  }
  checkLimit("bytes of CSV", input.length, MAX_BYTES, "Split the file, or pass its columns to Table.from.");
  if (typeof input === "string") return input;
  return decoderOf(encoding)(input, true);
}

/** Decodes one file's bytes, a chunk at a time. */
export function decoderOf(encoding: string): (bytes: Uint8Array, isLast: boolean) => string {
  let decoder: TextDecoder;
  return (bytes, isLast) => {
    try {
      decoder ??= new TextDecoder(encoding, { fatal: true });
      // Unless streaming, Node 20 reads windows-1252 as Latin-1, which has no euro sign or curly quotes.
      return decoder.decode(bytes, { stream: !isLast || decoder.encoding === "windows-1252" });
    } catch (cause) {
      if (cause instanceof RangeError) {
        throw new CoppiceError("INVALID_OPTION", `readCsv: there is no encoding ${show(encoding)}.`, {
          cause,
        });
      }
      throw notText(`The bytes are not valid ${encoding}.`, cause);
    }
  };
}

/** "\r\r\n" is what Windows makes of "\r\n" when it is written as text. */
export function tidyLineEnds(text: string): string {
  return text.replace(/\r(\r?\n)?/g, "\n");
}

export function notText(finding: string, cause?: unknown): CoppiceError {
  return new CoppiceError(
    "INVALID_CSV",
    `${finding} Pass the file's encoding, such as encoding: "windows-1252" or "utf-16le". ` +
      "A compressed file must be unpacked first, and a workbook saved as CSV.",
    { cause },
  );
}

/** Empties the lines that `skipLines` leaves out. `text` starts at line `firstLine` of its file. */
export function blankLines(text: string, lines: number | readonly number[], firstLine = 1): string {
  const listed = new Set(typeof lines === "number" ? [] : lines);
  const last = typeof lines === "number" ? lines : lines.reduce((a, b) => Math.max(a, b), 0);
  let kept = "";
  let start = 0;
  for (let line = firstLine; line <= last && start < text.length; line++) {
    const end = text.indexOf("\n", start) + 1;
    kept += typeof lines === "number" || listed.has(line) ? "\n" : text.slice(start, end);
    start = end;
  }
  return kept + text.slice(start);
}

export function withoutFooter(text: string, lineCount: number): string {
  let end = text.length;
  for (let left = lineCount; left > 0 && end > 1; ) {
    const start = text.lastIndexOf("\n", end - 2) + 1;
    if (/[^\s,;|]/.test(text.slice(start, end))) left--;
    end = start;
  }
  return text.slice(0, end);
}
