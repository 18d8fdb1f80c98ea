import { tableFromArrays } from "apache-arrow";
import { from as arqueroFrom } from "arquero";
import { CoppiceError, exportText, loadModel, Matrix, saveModel, Table } from "coppice";
import { describe, expect, test } from "vitest";
import { expectClose, expectError, expectRejection } from "../support/expect";
import { times } from "../support/random";
import { exemption } from "./exemptions";
import { EXPORTS } from "./exports";
import { getters, numbersIn, plain, scribble } from "./observe";
import { KINDS, SUBJECTS } from "./subjects";

const bytesOf = (model) => Buffer.from(saveModel(model)).toString("base64");
const columnsOf = (X, make = (cells) => cells) =>
  Object.fromEntries(Object.keys(X[0]).map((name) => [name, make(X.map((row) => row[name]))]));
const withCell = (X, row, name, cell) => X.with(row, { ...X[row], [name]: cell });

test("every exported component is under contract", () => {
  const kinds = Object.keys(EXPORTS).filter((name) => "clone" in (EXPORTS[name].prototype ?? {}));
  expect(KINDS).toEqual(kinds.sort());
});

describe.each(SUBJECTS)("$title", (subject) => {
  const { make, data, train, apply, fitted } = subject;
  const { X, y } = data();
  const fresh = data({ seed: 2 });
  const numeric = data({ seed: 3, isNumeric: true });
  const seen = (model, rows = fresh) => plain([model, apply(model, rows.X, rows.y)]);
  /** Fits and applies, so that a component which learns nothing meets its input too. */
  const run = (input, target, options?) => apply(train(make(), input, target, options), input, target);
  const clause = (topic, title, body) => exemption(subject, topic) ?? test(title, body);

  clause("refit", "a second fit forgets the first", () => {
    expect(bytesOf(train(fitted(numeric), X, y))).toBe(bytesOf(fitted()));
  });

  clause("refit", "fit returns the model, and one that fails leaves it as it was", () => {
    const model = make();
    expect(train(model, X, y)).toBe(model);
    const before = bytesOf(model);
    expect(() => train(model, withCell(X, 50, "size", Infinity), y.with(50, null))).toThrow(CoppiceError);
    expect(bytesOf(model)).toBe(before);
  });

  clause("state", "it refuses to be used before it is fitted", () => {
    expect(make().isFitted).toBe(false);
    expectError(() => apply(make(), X, y), "NOT_FITTED", subject.kind);
  });

  test("a clone has the options and nothing that was learned, and gives the same results", () => {
    const model = fitted();
    const clone = model.clone();
    expect([clone.constructor, clone.kind]).toEqual([model.constructor, subject.kind]);
    expect(bytesOf(clone)).toBe(bytesOf(make()));
    expect(Object.isFrozen(clone.options)).toBe(true);
    expect(seen(train(clone, X, y))).toEqual(seen(model));
  });

  test("saving and loading keeps all that can be seen, fitted or not", () => {
    const model = fitted();
    const loaded = loadModel(saveModel(model), model.constructor);
    expect(seen(loaded)).toEqual(seen(model));
    expect(bytesOf(loadModel(JSON.parse(JSON.stringify(loaded))))).toBe(bytesOf(model));
    expect(bytesOf(train(loadModel(saveModel(make())), X, y))).toBe(bytesOf(model));
  });

  clause("table", "every form of a mixed table gives the same results", () => {
    const asText = (cells) => cells.map((cell) => cell?.toJSON?.() ?? String(cell ?? ""));
    const expected = plain(run(X, y));
    const columns = columnsOf(X);
    const forms = [
      columns,
      columnsOf(X, asText),
      new Map(Object.entries(columns)),
      Table.from(X),
      arqueroFrom(X),
    ];
    for (const form of forms) expect(plain(run(form, y))).toEqual(expected);
    expect(plain(apply(train(make(), X.values(), y.values()), X.values(), y.values()))).toEqual(expected);
  });

  clause("table", "every form of a table of numbers gives the same results", () => {
    const rows = numeric.X.map(Object.values);
    const shape = [rows.length, rows[0].length];
    const expected = numbersIn(run(numeric.X, numeric.y));
    for (const form of [
      rows,
      rows.map((row) => Float64Array.from(row)),
      { data: Float32Array.from(rows.flat()), shape },
      new Matrix(Float64Array.from(rows.flat()), shape),
      tableFromArrays(columnsOf(numeric.X, (cells) => Float64Array.from(cells))),
    ]) {
      expect(numbersIn(run(form, numeric.y))).toEqual(expected);
    }
  });

  clause("columns", "columns are matched by name, and extra ones are ignored", () => {
    const model = fitted();
    const shuffled = fresh.X.map((row) =>
      Object.fromEntries([...Object.entries(row), ["id", "?"]].reverse()),
    );
    expect(plain(apply(model, shuffled))).toEqual(plain(apply(model, fresh.X)));
  });

  clause("state", "a row alone gets what it gets in a batch, and no rows get nothing", () => {
    const model = fitted();
    const rows = fresh.X.map((row, i) => ("town" in row && i % 13 === 0 ? { ...row, town: "Lima" } : row));
    const alone = rows.flatMap((row, i) => plain(apply(model, [row], [fresh.y[i]])));
    expect(alone).toEqual(plain(apply(model, rows, fresh.y)));
    expect(plain(apply(model, [], []))).toEqual([]);
  });

  const classWeights = "classWeight" in make().options ? [{}, { classWeight: "balanced" }] : [{}];

  clause("repeats", "whole weights act as repeated rows", () => {
    const sampleWeight = times(X.length, (row) => (7 * row) % 4);
    const repeat = (items) => items.flatMap((item, row) => times(sampleWeight[row], () => item));
    // Undersampling draws from rows, as a bootstrap does.
    const everyRow = "undersample" in make().options ? { undersample: false } : {};
    for (const options of classWeights.map((each) => ({ ...each, ...everyRow }))) {
      const [weighted, repeated] = [
        train(make(options), X, y, { sampleWeight }),
        train(make(options), repeat(X), repeat(y)),
      ];
      expectClose(numbersIn(apply(weighted, repeat(X))), numbersIn(apply(repeated, repeat(X))), 1e-6);
    }
  });

  /** Every fifth row weighs 0, and holds what would change the fit or be refused. */
  const sampleWeight = times(X.length, (row) => (row % 5 > 0 ? 1 + (row % 3) : 0));
  const keep = (items) => items.filter((_, row) => sampleWeight[row] > 0);
  const spoil = (items, spoilt) =>
    items.map((item, row) => (sampleWeight[row] > 0 ? item : spoilt(item, row)));
  const oddCells = [1e9, "n.a.", Infinity, null];
  const oddTargets = subject.target === "numbers" ? [-5, 1e90, null, "n.a."] : ["other", "YES", null, 0.5];
  const wildX = spoil(X, (record, row) => ({
    ...record,
    size: oddCells[row % 4],
    ...("town" in record && { town: "Lima" }),
  }));
  const wildY = spoil(y, (_, row) => oddTargets[row % 4]);

  clause("absent", "a row of weight 0 is absent, whatever it holds", async () => {
    for (const options of classWeights) {
      const dropped = bytesOf(train(make(options), keep(X), keep(y), { sampleWeight: keep(sampleWeight) }));
      for (const form of [
        wildX,
        columnsOf(wildX),
        Table.from(wildX, { onInvalid: "missing", types: { size: "number" } }),
      ])
        expect(bytesOf(train(make(options), form, wildY, { sampleWeight }))).toBe(dropped);
      if (exemption(subject, "workers")) continue;
      expect(bytesOf(await make(options).fitAsync(wildX, wildY, { sampleWeight, threads: 1 }))).toBe(dropped);
    }
    const model = fitted();
    expect(model.score?.(wildX, wildY, { sampleWeight })).toBe(
      model.score?.(keep(X), keep(y), { sampleWeight: keep(sampleWeight) }),
    );
  });

  clause("absent", "an error counts the rows of weight 0 before the row that it names", () => {
    expectError(() => run(withCell(X, 41, "size", Infinity), y, { sampleWeight }), "INVALID_CELL", "row 41");
    if (!exemption(subject, "target"))
      expectError(() => run(X, y.with(41, null), { sampleWeight }), "INVALID_TARGET", "row 41");
  });

  if (subject.target !== "numbers") {
    clause("spelling", "a rare spelling of a label is refused, beside the usual one", () => {
      const row = y.indexOf(y.toSorted()[30]);
      for (const odd of [y[row].toUpperCase(), `${y[row]} `])
        expectError(
          () => run(X, y.with(row, odd)),
          "INVALID_TARGET",
          `"${y[row]}"`,
          `"${odd}"`,
          `row ${row}`,
        );
    });
  }

  if (subject.target !== "numbers" && "score" in make()) {
    test("labels that are not the model's own are not scored", () => {
      const model = fitted();
      expectError(
        () =>
          model.score(
            X,
            y.map((label) => `${label}.`),
          ),
        "INVALID_TARGET",
        `"${y[0]}."`,
        `"${y[0]}"`,
      );
      expectError(
        () => model.score(X, y.with(0, y[0].toUpperCase())),
        "INVALID_TARGET",
        `"${y[0].toUpperCase()}"`,
      );
      expect(model.score(X, y.with(0, "unseen"))).toBeLessThan(1);
    });
  }

  test("inputs are neither changed nor kept", () => {
    const weights = () =>
      exemption(subject, "weights") ? undefined : { sampleWeight: new Float64Array(60).fill(2) };
    const inputs = () => [
      columnsOf(numeric.X, (cells) => Float64Array.from(cells)),
      subject.target === "numbers" ? Float64Array.from(numeric.y) : [...numeric.y],
      weights(),
    ];
    const [columns, target, options] = inputs();
    const model = train(make(), columns, target, options);
    const result = apply(model, columns, target);
    expect([columns, target, options]).toEqual(inputs());
    const before = [bytesOf(model), plain(result)];
    scribble([columns, target, options]);
    expect([bytesOf(model), plain(result)]).toEqual(before);
  });

  test("earlier results are untouched by later calls", () => {
    const model = fitted();
    const results = [getters(model), apply(model, X, y)];
    const before = plain(results);
    apply(model, fresh.X, fresh.y);
    apply(train(model, numeric.X, numeric.y), numeric.X, numeric.y);
    expect(plain(results)).toEqual(before);
  });

  test("editing a result does not reach the model", () => {
    const model = fitted();
    // A tree's arrays are copied once, so that a loop over them is quick. They are the user's to spoil.
    const visible = () =>
      JSON.stringify([bytesOf(model), seen(model)], (key, item) => (key === "tree" ? 0 : item));
    const before = [visible(), "tree" in model && exportText(model)];
    scribble([getters(model), apply(model, X, y), model.options]);
    expect([visible(), "tree" in model && exportText(model)]).toEqual(before);
  });

  clause("workers", "fitAsync gives the model that fit gives", async () => {
    expect(bytesOf(await make().fitAsync(X, y, { threads: 2 }))).toBe(bytesOf(fitted()));
  });

  if (!exemption(subject, "target")) {
    clause("workers", "fitAsync refuses a target that no worker could be sent", async () => {
      const circle = [];
      circle.push(circle, circle);
      for (const cell of [circle, Symbol("odd"), () => 1])
        await expectRejection(make().fitAsync(X, y.with(41, cell)), "INVALID_TARGET", "row 41");
    });
  }

  test("bad options are refused", () => {
    expectError(() => make({ noSuchOption: 1 }), "INVALID_OPTION");
    expectError(() => new (make().constructor)(5), "INVALID_OPTION");
    expectError(() => make().clone("deep"), "INVALID_OPTION");
    for (const name of Object.keys(make().options))
      expectError(() => make({ [name]: Number.NaN }), "INVALID_OPTION", name);
  });

  clause("table", "what is not a table is refused", () => {
    for (const input of [undefined, null, 5, "rows", Promise.resolve(X)])
      expectError(() => run(input, y), "INVALID_INPUT");
    expectError(() => run([], []), "TOO_FEW_ROWS");
    expectError(() => run(X.map(Object.values).with(3, []), y), "SHAPE_MISMATCH", "Row 3");
    expectError(() => run({ data: new Float64Array(5), shape: [60, 1] }, y), "SHAPE_MISMATCH");
  });

  clause("cells", "an invalid or infinite cell is named with its row", () => {
    for (const cell of ["n.a.", Infinity, -Infinity, {}])
      expectError(() => run(withCell(X, 41, "size", cell), y), "INVALID_CELL", '"size"', "row 41");
  });

  clause("columns", "bad rows are refused after the fit too", () => {
    const model = fitted();
    const used = model.selected?.find((name) => typeof X[0][name] === "number") ?? "size";
    for (const cell of ["n.a.", Infinity])
      expectError(() => apply(model, withCell(X, 41, used, cell)), "INVALID_CELL", `"${used}"`, "row 41");
    expectError(() => apply(model, [{ other: 1 }]), "UNKNOWN_COLUMN");
    expectError(() => apply(model, [times(9)]), "SHAPE_MISMATCH");
    expectError(() => apply(model, null), "INVALID_INPUT");
  });

  clause("target", "a bad target is refused", () => {
    for (const target of [undefined, 5, "yes"]) expectError(() => run(X, target), "INVALID_TARGET");
    for (const cell of [null, Number.NaN, Infinity, [1]])
      expectError(() => run(X, y.with(41, cell)), "INVALID_TARGET", "row 41");
    if (!exemption(subject, "table")) expectError(() => run(X, y.slice(1)), "SHAPE_MISMATCH");
  });

  clause("weights", "bad weights are refused", () => {
    const ones = times(X.length, () => 1);
    for (const weight of [-1, Number.NaN, Infinity, "heavy"])
      expectError(() => run(X, y, { sampleWeight: ones.with(41, weight) }), "INVALID_WEIGHT", "row 41");
    expectError(() => run(X, y, { sampleWeight: ones.map(() => 0) }), "INVALID_WEIGHT");
    expectError(() => run(X, y, { sampleWeight: ones.slice(1) }), "SHAPE_MISMATCH");
    expectError(() => run(X, y, { sample_weight: ones }), "INVALID_OPTION", "sampleWeight");
  });
});
