/** A choice that was made for the user, or something that they should know of the data. */
export interface Note {
  readonly finding: string;
  /** The flag that changes it, in a sentence. */
  readonly advice?: string;
}

export function noteText({ finding, advice }: Note): string {
  return advice ? `${finding} ${advice}` : finding;
}
