// Reads single cells. Each reader returns `NaN` for a missing cell and `undefined` for one it cannot read.

const DECIMAL = /^[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
const ISO_DATE =
  /^(\d{4})-(\d\d)-(\d\d)(?:[T ](\d\d):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))? ?(?:Z|UTC|([+-])([01]\d)(?::?([0-5]\d))?)?)?$/i;
export const MISSING_WORDS: readonly string[] = ["", "na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "?"];
const MISSING_WORD = new RegExp(`^(${MISSING_WORDS.join("|").replace(/[\\?]/g, "\\$&")})$`, "i");
const PLACEHOLDER = /^(#[a-z/0]+[!?]|#+|[+-]?(inf|infinity|∞)|[-–—.]+|NaT|0000-00-00( 00:00:00)?)$/i;
/** The range of a `Date`, in milliseconds either side of 1970. */
const MAX_INSTANT = 8.64e15;

export type CellReader = (cell: unknown) => number | undefined;

export function isMissing(cell: unknown): boolean {
  if (cell instanceof Date) return Number.isNaN(cell.getTime());
  return cell === null || cell === undefined || cell === "" || Number.isNaN(cell);
}

/** Missing, or a word such as "NA" that means missing in any column but a text one. */
export function readsAsMissing(cell: unknown): boolean {
  return typeof cell === "string" ? MISSING_WORD.test(cell.trim()) : isMissing(cell);
}

/** True for what programs write where a value failed, such as "#DIV/0!", "inf" or a dash. */
export function isPlaceholder(cell: unknown): boolean {
  return typeof cell === "string" && PLACEHOLDER.test(cell.trim());
}

/** True for digits that a number would not keep: leading zeros, or an integer past 2^53. */
export function isCode(cell: unknown): boolean {
  if (typeof cell === "bigint") return cell > 2n ** 53n || cell < -(2n ** 53n);
  if (typeof cell !== "string") return false;
  const text = cell.trim();
  return /^0\d+$/.test(text) || (text.length > 15 && /^-?\d+$/.test(text) && isCode(BigInt(text)));
}

function missingOrInvalid(cell: unknown): number | undefined {
  return readsAsMissing(cell) ? Number.NaN : undefined;
}

export function readNumber(cell: unknown): number | undefined {
  if (typeof cell === "number") return cell;
  if (typeof cell === "bigint") return Number(cell);
  return typeof cell === "string" && DECIMAL.test(cell.trim()) ? Number(cell) : missingOrInvalid(cell);
}

export function readBoolean(cell: unknown): number | undefined {
  if (typeof cell === "boolean") return Number(cell);
  const word = typeof cell === "string" ? cell.trim().toLowerCase() : "";
  if (word === "true" || word === "false") return Number(word === "true");
  const number = readNumber(cell);
  return number === 0 || number === 1 ? number : missingOrInvalid(cell);
}

/** A `Date`, milliseconds since 1970, or ISO 8601 text, which is UTC unless it names an offset. */
export function readDate(cell: unknown): number | undefined {
  if (cell instanceof Date) return cell.getTime();
  if (typeof cell === "number" || typeof cell === "bigint") {
    return Math.abs(Number(cell)) > MAX_INSTANT ? undefined : Number(cell);
  }
  const match = typeof cell === "string" ? ISO_DATE.exec(cell.trim()) : null;
  if (match === null) return missingOrInvalid(cell);
  const [, year, month, day, hours = 0, minutes = 0, seconds = 0, sign, zoneHours = 0, zoneMinutes = 0] =
    match;
  const date = new Date(0);
  const midnight = date.setUTCFullYear(+year, +month - 1, +day);
  // A Date rolls 30 February over into March.
  if (date.getUTCMonth() !== +month - 1 || +hours * 3600 + +minutes * 60 + +seconds > 86_400)
    return undefined;
  const offset = (sign === "-" ? -1 : 1) * (+zoneHours * 60 + +zoneMinutes);
  // Whole milliseconds, as in a Date. The nudge keeps 1.001 * 1000 from falling just short of 1001.
  return midnight + (+hours * 60 + +minutes - offset) * 60_000 + Math.floor(+seconds * 1000 + 1e-7);
}

/** The category that a cell names: `null` when it is missing and `undefined` when it is no cell at all. */
export function readText(cell: unknown): string | null | undefined {
  if (isMissing(cell)) return null;
  if (typeof cell === "string") return cell;
  if (cell instanceof Date) return cell.toISOString();
  return ["number", "boolean", "bigint"].includes(typeof cell) ? String(cell) : undefined;
}

export const READERS = { number: readNumber, boolean: readBoolean, date: readDate } as const;
