/** This many significant digits tell any two floats apart. */
export const ALL_DIGITS = 17;

const MAX_SHOWN_CHARACTERS = 60;
const MAX_SHOWN_ITEMS = 8;

/** Any value, short enough for an error message. */
export function show(value: unknown): string {
  if (typeof value === "string") {
    const text = withoutPassword(value);
    const fits = text.length <= MAX_SHOWN_CHARACTERS;
    return JSON.stringify(fits ? text : `${text.slice(0, MAX_SHOWN_CHARACTERS)}…`);
  }
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value)) return `an array of ${value.length}`;
  if (value instanceof Date) return `the date ${value.toJSON() ?? "Invalid Date"}`;
  const kind = Object.getPrototypeOf(value)?.constructor?.name ?? "Object";
  return kind === "Object" ? "an object" : `an object of class ${kind}`;
}

/** A queue's URL may hold a password, and may have been given in the wrong place. */
export function withoutPassword(text: string): string {
  return text.replace(/(rediss?:\/\/).*@/s, "$1***@");
}

/** The first few of `values`, for an error message. */
export function showList(values: readonly unknown[]): string {
  const shown = values.slice(0, MAX_SHOWN_ITEMS).map(show).join(", ");
  return values.length > MAX_SHOWN_ITEMS ? `${shown} and ${values.length - MAX_SHOWN_ITEMS} more` : shown;
}

/** `message` with each row's number replaced by what `placeOf` gives. Quoted text is the user's, and stays as it is. */
export function renumberRows(message: string, placeOf: (row: number) => number): string {
  return message.replace(/"(?:[^"\\]|\\.)*"|\b(row) (\d+)\b/gi, (match, word, row) =>
    word ? `${word} ${placeOf(Number(row))}` : match,
  );
}

/** A count with its noun: "1 row", "1,200 rows". */
export function counted(count: number, singular: string, plural = `${singular}s`): string {
  return `${grouped(count)} ${count === 1 ? singular : plural}`;
}

/** A whole number with commas between its thousands. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `value` to `digits` significant digits, without trailing zeros and without rounding its whole part. */
export function rounded(value: number, digits = 6): string {
  return String(Math.abs(value) >= 10 ** digits ? Math.round(value) : Number(value.toPrecision(digits)));
}

/** What is left of a text without its letter case, spacing and Unicode width. Spellings of one word fold alike. */
export function foldText(text: string): string {
  // Upper case first, so that "ß" meets "SS".
  return text
    .normalize("NFKC")
    .replace(/[\s\u200b]/g, "")
    .toUpperCase()
    .toLowerCase();
}

/** " Did you mean …?" when one of `known` differs from `name` by case, punctuation or a slip; else "". */
export function suggestion(name: string, known: readonly string[]): string {
  const simplify = (text: string): string => text.toLowerCase().replace(/[\s_-]/g, "");
  const wanted = simplify(name);
  const match =
    known.find((candidate) => simplify(candidate) === wanted) ??
    known.find((candidate) => isOneSlipApart(simplify(candidate), wanted));
  return match === undefined ? "" : ` Did you mean ${show(match)}?`;
}

/** True when the two differ in one run of at most two characters. */
function isOneSlipApart(a: string, b: string): boolean {
  const shorter = Math.min(a.length, b.length);
  let shared = 0;
  while (shared < shorter && a[shared] === b[shared]) shared++;
  for (let back = 1; shared < shorter && a.at(-back) === b.at(-back); back++) shared++;
  return shared >= 3 && Math.max(a.length, b.length) - shared <= 2;
}
