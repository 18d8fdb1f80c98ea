// `foldText` in SQL: a text without its letter case, spacing and Unicode width.
//
// No two engines agree on letter case, and most cannot normalise. But a folded text is only ever compared with the
// folded categories, so it is enough to list the characters that fold into a part of one of those.

import { foldText } from "../../../bindings/base/text.js";
import { groupByFold } from "../../../bindings/data/names.js";
import type { Sql } from "../dialects/dialect.js";
import { cases, ifElse } from "../dialects/standard.js";
import type { Query } from "../query.js";

/** What `String.prototype.trim` removes. */
export const WHITE_SPACE =
  " \t\n\v\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";

/** The last code point that folding changes. */
const LAST_FOLDED = 0x2fa1d;

let variants: ReadonlyMap<string, string> | undefined;

/** The fold in a form that can be made a character at a time: accents stand apart, and sigma has no final form. */
function keyOf(text: string): string {
  return foldText(text).normalize("NFD").replaceAll("ς", "σ");
}

/** For each key, the characters that fold to it. */
function variantsByKey(): ReadonlyMap<string, string> {
  const found = new Map<string, string>();
  for (let code = 1; code <= LAST_FOLDED; code++) {
    const character = String.fromCodePoint(code);
    const key = /[\p{Cn}\p{Cs}\p{Unified_Ideograph}]/u.test(character) ? character : keyOf(character);
    if (key !== character) found.set(key, (found.get(key) ?? "") + character);
  }
  return found;
}

/** The index of each category by its key. Categories that share a key are left out. */
export function foldedKeys(categories: readonly string[]): Map<string, number> {
  const groups = [...groupByFold([...categories.keys()], (code) => categories[code]).values()];
  return new Map(
    groups.flatMap(([code, rival]) => (rival === undefined ? [[keyOf(categories[code]), code]] : [])),
  );
}

/** A text that equals one of `keys` exactly if the key of `text` does. */
export function foldInSql(query: Query, text: Sql, keys: readonly string[]): Sql {
  const { dialect } = query;
  variants ??= variantsByKey();
  const all = keys.join(" ");
  const letters = new Set(all);
  const needed = [...variants].filter(
    ([key]) => [...key].every((letter) => letters.has(letter)) && all.includes(key),
  );
  const general = dialect.mapCharacters(text, (character) =>
    cases(
      null,
      needed.map(([key, characters]) => [
        dialect.contains(query.text(characters), character),
        query.text(key),
      ]),
      character,
    ),
  );
  return ifElse(dialect.isPrintableAscii(text), `lower(replace(${text}, ' ', ''))`, general);
}
