// Times such as 22:28 and 1:04:56, which are read as minutes.

/** What a duration in two parts means. */
export type DurationFormat = "m:ss" | "h:mm";

const DURATION = /^(-?)(\d{1,9}):(?:([0-5]\d):)?([0-5]\d(?:[.,]\d+)?)$/;

function partsOf(cell: unknown): RegExpExecArray | null {
  return typeof cell === "string" ? DURATION.exec(cell.trim()) : null;
}

export function readDuration(cell: unknown, format: DurationFormat): number | undefined {
  const parts = partsOf(cell);
  if (parts === null) return undefined;
  const [, minus, first, middle, last] = parts;
  const rest = Number(last.replace(",", "."));
  let minutes = Number(first) * 60 + rest;
  if (middle !== undefined) minutes = Number(first) * 60 + Number(middle) + rest / 60;
  else if (format === "m:ss") minutes = Number(first) + rest / 60;
  return minus ? -minutes : minutes;
}

/** Whether `cell` shows that its column's two-part durations are m:ss: by hours, a first part above 24, or a fraction. */
export function impliesSeconds(cell: unknown): boolean {
  const parts = partsOf(cell);
  return parts !== null && (parts[3] !== undefined || Number(parts[2]) > 24 || parts[4].length > 2);
}
