// Puts an error's message in the words of another front end, such as the command's flags or a page's controls.
//
// Messages name an option in one of four forms, and a new one must too:
//
//   with a value, in a remedy      Pass onInvalid: "missing".   Pass dateOrder: "dmy" or "mdy".
//   by its name in camel case      Raise maxIter.
//   after "the option"             Check the option types.
//   bare, in a remedy              Pass decimal to readCsv.   Pass time without groups.
//
// Users' text is always in double quotes, and is never reworded.

export interface Vocabulary {
  /** How to say that an option is to have one of `values`. Given none, how to name it. `undefined` keeps the words. */
  option(name: string, values: readonly unknown[]): string | undefined;
  /** Words for the library's, such as "the target" for `y`. One that is `""` is dropped with its preposition. */
  readonly terms: Readonly<Record<string, string>>;
}

const TEXT = String.raw`"(?:[^"\\]|\\.)*"`;
const SCALAR = String.raw`${TEXT}|-?\d+(?:\.\d+)?|\b(?:true|false|null)\b`;
const VALUE = String.raw`(?:${SCALAR}|\[(?:${SCALAR}|, )*\]|\{ (?:${SCALAR}|[:,] )+ \})`;
const VERB = String.raw`\b(?:[Pp]ass|[Ss]et|[Uu]se|[Dd]rop|[Gg]ive|[Cc]heck|Raise|Lower|with|needs)`;
/** Any more of the same sentence. */
const FURTHER = String.raw`(?:[^.]|\.(?! ))*`;
const REMEDY = String.raw`(?<=${VERB}(?<!with|needs)(?: ${FURTHER}(?:,|\bor|\band|\bwithout))? )`;
const OPTION = [
  String.raw`(?<=${VERB} ${FURTHER})(?:\b(?:the|its) option )?\b(?<set>[a-z]\w*): (?<values>${VALUE}(?: or ${VALUE})*)`,
  String.raw`\b(?:the|its) option (?<named>[a-z]\w*)`,
  String.raw`(?<!\.)\b(?<camel>[a-z]+[A-Z]\w*)`,
  String.raw`${REMEDY}(?<bare>[a-z]+)(?=[.,;]| (?:to|if|in|for|or|and|without)\b)`,
  String.raw`(?<=^[\w.]+: )(?<checked>\w+)(?= must be )`,
].join("|");

export function reword(message: string, { option, terms }: Vocabulary): string {
  const escaped = (kept: boolean): string =>
    Object.keys(terms)
      .filter((term) => (terms[term] !== "") === kept)
      .map((term) => term.replaceAll(".", "\\."))
      .join("|") || "(?!)";
  const [kept, dropped] = [escaped(true), escaped(false)];
  const pattern = new RegExp(
    String.raw`(?<dropped>^(?:${dropped}): | (?:to|in) (?:${dropped})\b|\b(?:${dropped}) with )|` +
      String.raw`\b(?<term>${kept})\b|${OPTION}|${TEXT}`,
    "g",
  );
  return message.replace(pattern, (match, ...rest) => {
    const { dropped, term, set, values, named, camel, bare, checked } = rest.at(-1);
    if (dropped) return "";
    if (term) return isSentenceStart(message, rest.at(-3)) ? capitalised(terms[term]) : terms[term];
    const name = set ?? named ?? camel ?? bare ?? checked;
    const listed = Array.from<string[]>(values?.matchAll(new RegExp(VALUE, "g")) ?? []);
    return (
      (name &&
        option(
          name,
          listed.map(([value]) => JSON.parse(value)),
        )) ??
      match
    );
  });
}

function isSentenceStart(message: string, at: number): boolean {
  return at === 0 || message.slice(at - 2, at) === ". ";
}

function capitalised(words: string): string {
  return words[0].toUpperCase() + words.slice(1);
}
