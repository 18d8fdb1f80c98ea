/** A choice that was made for the user, or something that they should know of the data. */
export interface Note {
  readonly finding: string;
  readonly remedy?: Remedy;
}

/** What the user can do about a note. The command words it as a flag, and the playground as a button. */
export interface Remedy {
  /** Opens the sentence, as in "If they are amounts". */
  readonly when: string;
  /** `"text"` takes every word of a column literally. The last two are the tasks. */
  readonly action: "keep" | "drop" | "groups" | "time" | "text" | "classification" | "regression";
  readonly columns: readonly string[];
}
