// The page's words for the options of `readCsv`. Its controls and its messages both come from here.

type Choices = readonly (readonly [value: unknown, words: string])[];

export interface OptionWords {
  readonly label: string;
  /** The first is the default. Without any, the option is a list of texts. */
  readonly choices?: Choices;
}

const AUTOMATIC = [undefined, "automatic"] as const;
const ASK = [undefined, "ask me"] as const;

function counts(most: number): Choices {
  return Array.from({ length: most + 1 }, (_, count) => [count, count === 0 ? "none" : String(count)]);
}

export const LAYOUT_OPTIONS = {
  encoding: {
    label: "Encoding",
    choices: [
      [undefined, "UTF-8"],
      ["windows-1252", "Western (Windows-1252)"],
      ["windows-1250", "Central European (Windows-1250)"],
      ["windows-1251", "Cyrillic (Windows-1251)"],
      ["windows-1253", "Greek (Windows-1253)"],
      ["windows-1254", "Turkish (Windows-1254)"],
      ["windows-1255", "Hebrew (Windows-1255)"],
      ["windows-1256", "Arabic (Windows-1256)"],
      ["windows-1257", "Baltic (Windows-1257)"],
      ["macintosh", "Mac Roman"],
      ["utf-16le", "UTF-16"],
      ["utf-16be", "UTF-16, big-endian"],
      ["shift_jis", "Japanese (Shift JIS)"],
      ["gb18030", "Chinese (GB 18030)"],
      ["big5", "Chinese (Big5)"],
      ["euc-kr", "Korean (EUC-KR)"],
    ],
  },
  delimiter: {
    label: "Separator",
    choices: [AUTOMATIC, [",", "comma"], [";", "semicolon"], ["\t", "tab"], ["|", "bar"], [" ", "spaces"]],
  },
  quote: {
    label: "Quotes",
    choices: [
      [undefined, "double"],
      ["'", "single"],
      [false, "none"],
    ],
  },
  header: { label: "First row", choices: [AUTOMATIC, [true, "column names"], [false, "data"]] },
  skipLines: {
    label: "Lines to skip at the top",
    choices: [AUTOMATIC, [[2], "only the second"], ...counts(30)],
  },
  skipFooter: { label: "Lines to skip at the end", choices: [AUTOMATIC, ...counts(10)] },
  onRagged: { label: "Uneven rows", choices: [ASK, ["skip", "leave out"], ["pad", "fill up"]] },
  onDuplicateName: { label: "Repeated names", choices: [ASK, ["rename", "number them"]] },
} satisfies Record<string, OptionWords>;

export const COLUMN_OPTIONS = {
  types: {
    label: "Type",
    choices: [
      AUTOMATIC,
      ["number", "number"],
      ["text", "text"],
      ["date", "date"],
      ["boolean", "true or false"],
    ],
  },
  missing: { label: "Missing marks" },
  decimal: {
    label: "Decimal mark",
    choices: [AUTOMATIC, [".", "point, as in 1.5"], [",", "comma, as in 1,5"]],
  },
  durations: {
    label: "Durations",
    choices: [AUTOMATIC, ["m:ss", "minutes:seconds"], ["h:mm", "hours:minutes"]],
  },
  dateOrder: {
    label: "Date order",
    choices: [AUTOMATIC, ["dmy", "day first"], ["mdy", "month first"], ["ymd", "year first"]],
  },
  firstYear: {
    label: "Two-digit years",
    choices: [
      AUTOMATIC,
      ...[1900, 1930, 1950, 2000].map((year) => [year, `${year} to ${year + 99}`] as const),
    ],
  },
  onInvalid: { label: "Invalid cells", choices: [ASK, ["missing", "read as missing"]] },
} satisfies Record<string, OptionWords>;

export type ColumnOption = keyof typeof COLUMN_OPTIONS;
export type ReadingOption = keyof typeof LAYOUT_OPTIONS | ColumnOption;

export const READING_OPTIONS: Readonly<Record<ReadingOption, OptionWords>> = {
  ...LAYOUT_OPTIONS,
  ...COLUMN_OPTIONS,
};
