// Finds a value's category, by the same rules as `CategoryIndex.find`. The query first looks a text up among the known
// spellings. Only a text that is none of them is trimmed, parsed and folded.

import { CategoryIndex, plainForm } from "../../../bindings/data/categories.js";
import { readNumber } from "../../../bindings/data/cells.js";
import { missingValues, typeOfCodes } from "../../../bindings/data/field-reader.js";
import type { Field } from "../../../bindings/data/schema.js";
import type { Sql } from "../dialects/dialect.js";
import { type Branch, cases, choose, ifElse } from "../dialects/standard.js";
import type { Query } from "../query.js";
import { isMissingWord, readCell } from "./cells.js";
import { foldedKeys, foldInSql, WHITE_SPACE } from "./folding.js";
import type { NumberValue, RawValue, TextValue, TypedValue, Unmatched } from "./values.js";

export function readCategories(query: Query, value: RawValue | TypedValue, field: Field): TextValue {
  const finder = new CategoryFinder(query, field);
  if (value.type !== "text") {
    return { type: "text", sql: finder.find(value), texts: [...field.categories, { field, value }] };
  }
  const unmatched = value.texts.filter((text) => typeof text !== "string");
  const texts = [...field.categories, ...unmatched.map((each) => ({ field, value: each.value }))];
  const positions = value.texts.map((text) => {
    if (typeof text !== "string") return finder.findAgain(text);
    // A later step may know a text that this one does not.
    return finder.codeOf(text) === finder.other ? String(texts.push(text) - 1) : finder.codeOf(text);
  });
  const isSame = positions.every((position, earlier) => position === String(earlier));
  return { type: "text", sql: isSame ? value.sql : query.define(choose(value.sql, positions)), texts };
}

class CategoryFinder {
  readonly #index: CategoryIndex;
  /** The position of any other text. */
  readonly other: Sql;

  constructor(
    private readonly query: Query,
    private readonly field: Field,
  ) {
    this.#index = new CategoryIndex(field, field.notation);
    this.other = String(field.categories.length);
  }

  codeOf(text: string): Sql {
    const code = this.#index.find(text);
    return Number.isNaN(code) ? "NULL" : String(code);
  }

  /** Reads a value that an earlier step did not know. If this field has the same categories, it is still unknown. */
  findAgain({ field, value }: Unmatched): Sql {
    const { categories } = this.field;
    const isAlike =
      field.categories.length === categories.length &&
      field.categories.every((text, i) => text === categories[i]) &&
      new CategoryIndex(field, field.notation).folds === this.#index.folds;
    return isAlike ? this.other : this.find(value);
  }

  find(value: RawValue | NumberValue): Sql {
    const { query, field } = this;
    if (value.type !== "raw") return this.#findTyped(value);
    if (typeOfCodes(field.categories) === "date")
      return this.#findTyped(readCell(query, value.sql, "date", field));
    const { dialect } = query;
    const text = query.define(`NULLIF(${dialect.asText(value.sql)}, '')`);
    const spellings = [...new Set([...field.categories, ...this.#index.plainForms])];
    const known = this.#branches(spellings, (spelling) => query.text(spelling));
    const exact = query.define(cases(text, known, "CAST(NULL AS INTEGER)"));
    const trimmed = query.define(ifElse(`${exact} IS NULL`, dialect.trim(text, query.text(WHITE_SPACE))));
    return query.define(
      cases(
        null,
        [[`${trimmed} IS NULL`, exact], ...this.#listedAsMissing(trimmed)],
        this.#findLoosely(value.sql, trimmed),
      ),
    );
  }

  #findTyped({ type, sql }: NumberValue): Sql {
    const { query } = this;
    const numberOf = {
      number: Number,
      boolean: (text: string) => ["false", "true"].indexOf(text),
      date: Date.parse,
    }[type];
    const forms = this.#index.plainForms.filter((text) => Number.isFinite(numberOf(text)));
    const known = cases(
      sql,
      this.#branches(forms, (text) => query.number(numberOf(text))),
      this.other,
    );
    return query.define(ifElse(`${sql} IS NOT NULL`, known));
  }

  #listedAsMissing(trimmed: Sql): Branch[] {
    const { query, field } = this;
    const { missing = [], invalid = [] } = field.notation;
    const lists = [
      [trimmed, [...missing, ...invalid].map((text) => query.text(text))],
      [this.#numberIn(trimmed), missingValues(field).map((number) => query.number(number))],
    ] as const;
    return lists.flatMap(([subject, list]) =>
      list.length > 0 ? [[query.dialect.isAmong(subject, list), "NULL"]] : [],
    );
  }

  /** `trimmed` is the text of a `cell` that matched no known spelling. */
  #findLoosely(cell: Sql, trimmed: Sql): Sql {
    const { query, field } = this;
    const { folds } = this.#index;
    const keys = folds ? foldedKeys(field.categories) : new Map<string, number>();
    const byFold = Array.from(keys, ([key, code]): Branch => [query.text(key), String(code)]);
    const folded = new Set(keys.values());
    const byTrimming = field.categories.flatMap((text, code): Branch[] => {
      if (folded.has(code) || plainForm(text) !== text) return [];
      const forms = [...new Set([text, text.normalize("NFD")])].map((form) => query.text(form));
      return [
        [
          `${["true", "false"].includes(text) ? `lower(${trimmed})` : trimmed} IN (${forms.join(", ")})`,
          String(code),
        ],
      ];
    });
    const tries = [
      ...this.#findNumber(cell, trimmed),
      cases(null, byTrimming),
      cases(foldInSql(query, trimmed, [...keys.keys()]), byFold),
      folds ? ifElse(`NOT ${isMissingWord(query, trimmed)}`, this.other) : this.other,
    ].filter((sql) => sql !== "NULL");
    return tries.length > 1 ? `COALESCE(${tries.join(", ")})` : tries[0];
  }

  /** "7.0" finds the category "7". Only the number 7, and no text, also finds "007". */
  #findNumber(cell: Sql, trimmed: Sql): Sql[] {
    const { query, field } = this;
    const forms = this.#index.plainForms.filter(
      (text) => String(readNumber(text)) === text && text !== "NaN",
    );
    const own = new Set(field.categories);
    const [plain, others] = [true, false].map((isOwn) =>
      cases(
        this.#numberIn(trimmed),
        this.#branches(
          forms.filter((text) => own.has(text) === isOwn),
          (text) => query.number(Number(text)),
        ),
      ),
    );
    return others === "NULL" ? [plain] : [plain, ifElse(query.dialect.isFractional(cell), others)];
  }

  #numberIn(trimmed: Sql): Sql {
    return this.query.define(this.query.dialect.parseNumber(trimmed));
  }

  /** A branch for each of `texts` that finds a category. */
  #branches(texts: readonly string[], literalOf: (text: string) => Sql): Branch[] {
    return texts.flatMap((text) =>
      this.#index.find(text) < this.field.categories.length ? [[literalOf(text), this.codeOf(text)]] : [],
    );
  }
}
