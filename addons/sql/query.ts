// Collects the named values of one query, and sorts them into layers.
//
// SQL has no variables, and an expression that is used twice would be written and computed twice. So each value
// becomes a column of a subquery, a *layer*, one after the layers of the values that it reads.

import { CoppiceError } from "../../bindings/base/errors.js";
import { show } from "../../bindings/base/text.js";
import { checkLimit } from "../../bindings/data/limits.js";
import type { Dialect, Layer, Output, Sql } from "./dialects/dialect.js";
import { ifElse } from "./dialects/standard.js";

/** One expression may always combine this many terms. */
const MIN_STEP = 10;

const FEWER_SPLITS =
  "Fit fewer trees, or smaller ones with minSamplesLeaf or maxDepth. Boosted trees are small.";

interface Definition {
  readonly name: string;
  readonly value: Sql;
  readonly inputs: readonly Definition[];
  readonly layer: number;
}

export class Query {
  readonly #byName = new Map<string, Definition>();
  readonly #byValue = new Map<Sql, Definition>();
  readonly #table: readonly string[];
  readonly #prefix: string;
  readonly #names: RegExp;
  #comparisons = 0;
  /** The conditions under which the model that is being written answers for a row. */
  #scopes: readonly Sql[] = [];

  /** `columns` are the names that the table is known to have. */
  constructor(
    readonly dialect: Dialect,
    table: readonly string[],
    columns: readonly string[],
  ) {
    checkDistinct(dialect, columns);
    const taken = [...table, ...columns].map((name) => name.toLowerCase());
    let prefix = "_cp";
    while (taken.some((name) => name.startsWith(prefix))) prefix += "_";
    this.#table = table.map(storable);
    this.#prefix = prefix;
    this.#names = new RegExp(`${prefix}\\d+`, "g");
  }

  number(value: number): Sql {
    return this.dialect.number(value);
  }

  text(value: string): Sql {
    return this.dialect.text(storable(value));
  }

  cell(column: string): Sql {
    return this.#add(this.dialect.column(storable(column)), []);
  }

  /** A name for `value`, which is then computed once for a row, and not at all if no output needs it. */
  define(value: Sql): Sql {
    if (this.#byName.has(value)) return value;
    // A quoted category may look like a name. That is harmless: the query then keeps a value that it does not need.
    const inputs = [...new Set(value.match(this.#names))].flatMap((name) => this.#byName.get(name) ?? []);
    return this.#add(value, inputs);
  }

  /** The terms combined from left to right, some at a time. */
  reduce(terms: readonly Sql[], combine: (terms: readonly Sql[]) => Sql): Sql {
    // Engines recurse once for each term of an expression and once for each layer, so the two are kept in balance.
    const step = Math.max(Math.ceil(Math.sqrt(terms.length)), MIN_STEP);
    let total = terms[0];
    for (let start = 1; start < terms.length; start += step) {
      total = this.define(combine([total, ...terms.slice(start, start + step)]));
    }
    return this.define(total);
  }

  /** Added in order, as `predict` adds them, so that the bits and the ties are the same. */
  sum(terms: readonly Sql[]): Sql {
    if (terms.length === 0) return this.define(this.number(0));
    const { flatSum } = this.dialect;
    return flatSum ? this.define(flatSum(terms)) : this.reduce(terms, (some) => some.join("\n    + "));
  }

  /** Stops the query at a row that `predict` would refuse. */
  fail(message: string): Sql {
    const failure = this.dialect.fail(storable(message));
    return this.#scopes.length > 0 ? ifElse(this.#scopes.join(" AND "), failure) : failure;
  }

  /** `value`, but a failure where `isRefused` holds. */
  checked(value: Sql, isRefused: Sql, message: string): Sql {
    return this.define(ifElse(isRefused, this.fail(message), value));
  }

  /** Writes a model that answers only where `condition` holds, and so refuses no other row. */
  within<Result>(condition: Sql, write: () => Result): Result {
    const outer = this.#scopes;
    this.#scopes = [...outer, condition];
    const result = write();
    this.#scopes = outer;
    return result;
  }

  /** Refuses the model if its trees cannot have `count` more comparisons. */
  addComparisons(count: number): void {
    const { title, limits } = this.dialect;
    this.#comparisons += count;
    checkLimit(`comparisons as SQL for ${title}`, this.#comparisons, limits.comparisons, FEWER_SPLITS);
  }

  checkColumns(count: number): void {
    const { title, limits } = this.dialect;
    checkLimit(
      `columns at once as SQL for ${title}`,
      count,
      limits.columns,
      "Fit on fewer columns or classes.",
    );
  }

  finish(given: readonly Output[]): string {
    const outputs = given.map((output) => ({
      ...output,
      name: storable(output.name),
      value: this.define(output.value),
    }));
    const layers = this.#layersFor(outputs.map(({ value }) => this.#byName.get(value) as Definition));
    const widths = layers.map(({ carried, defined }) => carried.length + defined.length);
    this.checkColumns(Math.max(...widths, outputs.length));
    return this.dialect.statement({ table: this.dialect.table(this.#table), layers, outputs });
  }

  #add(value: Sql, inputs: readonly Definition[]): Sql {
    const known = this.#byValue.get(value);
    if (known) return known.name;
    const layer = inputs.reduce((last, input) => Math.max(last, input.layer + 1), 0);
    const definition = { name: `${this.#prefix}${this.#byName.size + 1}`, value, inputs, layer };
    this.#byName.set(definition.name, definition);
    this.#byValue.set(value, definition);
    return definition.name;
  }

  #layersFor(results: readonly Definition[]): Layer[] {
    const count = results.reduce((most, { layer }) => Math.max(most, layer + 1), 0);
    const layers = Array.from({ length: count }, (_, i) => ({
      name: `${this.#prefix}layer${i + 1}`,
      carried: [] as string[],
      defined: [] as [string, Sql][],
    }));
    /** For each value that is needed, the last layer that reads it. */
    const lastUses = new Map(results.map((result) => [result, count]));
    const definitions = [...this.#byName.values()];
    for (const user of definitions.toReversed()) {
      if (!lastUses.has(user)) continue;
      for (const input of user.inputs) lastUses.set(input, Math.max(lastUses.get(input) ?? 0, user.layer));
    }
    for (const definition of definitions.filter((each) => lastUses.has(each))) {
      const { name, value, layer } = definition;
      layers[layer].defined.push([name, value]);
      for (const later of layers.slice(layer + 1, lastUses.get(definition))) later.carried.push(name);
    }
    return layers;
  }
}

/** No table can have both of two such names, and the query would silently read one column for both. */
function checkDistinct({ title, nameKey }: Dialect, columns: readonly string[]): void {
  const byKey = new Map<string, string>();
  for (const name of columns) {
    const earlier = byKey.get(nameKey(name));
    if (earlier !== undefined) {
      throw new CoppiceError(
        "UNSUPPORTED",
        `toSql: ${title} cannot tell the columns ${show(earlier)} and ${show(name)} apart. Rename one and fit again.`,
      );
    }
    byKey.set(nameKey(name), name);
  }
}

/** A NUL ends a statement, and half of a surrogate pair has no form in UTF-8. */
function storable(text: string): string {
  if (!text.includes("\0") && !/\p{Surrogate}/u.test(text)) return text;
  throw new CoppiceError(
    "UNSUPPORTED",
    `toSql: the text ${show(text)} holds a NUL or half of a character, which SQL cannot. Mend it and fit again.`,
  );
}
