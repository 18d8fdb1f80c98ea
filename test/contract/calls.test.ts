// What holds for every public function and method. contract.test.ts has what holds for a model as a whole.

import { CoppiceError } from "coppice";
import { expect, test } from "vitest";
import { expectRejection } from "../support/expect";
import { CALLS, isOptions, perform } from "./calls";
import { exemption } from "./exemptions";
import { FUNCTIONS, METHODS } from "./exports";
import { plain, scribble } from "./observe";

/** The queue's two need Redis, so test/queue has them. setWasmModule would change the core under the other tests. */
const ELSEWHERE = ["queueExecutor", "startWorker", "setWasmModule"];

const isFit = ({ name }) => /^fit(Async)?$/.test(name);

/** A workflow has the methods of both tasks, and an imported model has a `fit` that it refuses. */
const APPLICABLE = CALLS.filter((call) => {
  if (!call.subject) return true;
  if (isFit(call)) return !exemption(call.subject, "refit") && !exemption(call.subject, "weights");
  return !(call.name.startsWith("predictProba") && call.owner.task === "regression");
});

/** Each of the calls in turn, with its title in any failure. */
function clause(title, calls, check) {
  test(title, async () => {
    expect(calls.length).toBeGreaterThan(0);
    const failures = [];
    for (const call of calls)
      await check(call).catch((error) => failures.push(`${call.title}: ${error.message}`));
    expect(failures).toEqual([]);
  });
}

const promised = async (call, args?) => perform(call, args);
const withOptions = ({ given }, options) => given.with(-1, { ...given.at(-1), ...options });
const isModel = (value) => typeof value?.clone === "function";

test("every exported function and public method has a call", () => {
  const called = [...CALLS.map(({ name }) => name), ...ELSEWHERE];
  expect([...FUNCTIONS, ...METHODS].filter((name) => !called.includes(name))).toEqual([]);
  expect(METHODS).toEqual(expect.arrayContaining(["from", "predictProbaAsync", "withCount"]));
});

// A model's fits and clones have clauses of their own.
const QUICK = APPLICABLE.filter((call) => !(call.subject && (isFit(call) || call.name === "clone")));

clause(
  "a call leaves its arguments alone, and editing its result changes no later one",
  QUICK,
  async (call) => {
    const inputs = () => plain(call.given.filter((each) => !isModel(each)));
    const before = inputs();
    const result = await perform(call);
    const expected = plain(result);
    // fitFiles and fit return the model that they were given.
    if (!isModel(result)) scribble(result);
    expect(inputs()).toEqual(before);
    expect(plain(await perform(call.twin ?? call))).toEqual(expected);
  },
);

clause(
  "an unknown option is refused",
  APPLICABLE.filter(({ given }) => isOptions(given.at(-1))),
  (call) => expectRejection(promised(call, withOptions(call, { noSuchOption: 1 })), "INVALID_OPTION"),
);

const ASYNC = APPLICABLE.filter(({ given }) => isOptions(given.at(-1)) && "signal" in given.at(-1));

clause("an async call rejects, and never throws", ASYNC, async (call) => {
  await expectRejection(perform(call, withOptions(call, { signal: AbortSignal.abort() })), "ABORTED");
  await expectRejection(perform(call, withOptions(call, { threads: 0 })), "INVALID_OPTION", "threads");
  await expect(perform(call, call.given.with(0, null))).rejects.toThrow(CoppiceError);
});

const OF_FITTED = APPLICABLE.filter(
  ({ subject, name }) => subject && !exemption(subject, "state") && !/^(fit|clone|toJSON|cost)/.test(name),
);

clause("a method that needs a fit says so", OF_FITTED, (call) =>
  expectRejection(promised({ ...call, owner: call.subject.make() }), "NOT_FITTED", call.subject.kind),
);

const OF_ROWS = OF_FITTED.filter(({ given: [X] }) => Array.isArray(X) && isOptions(X[0]));
const withRows = (call, rows) => promised(call, call.given.with(0, rows));

clause("a method matches columns by name, and names an invalid cell", OF_ROWS, async (call) => {
  const [X] = call.given;
  const reordered = X.map((row) => Object.fromEntries([...Object.entries(row), ["id", "?"]].reverse()));
  expect(plain(await withRows(call, reordered))).toEqual(plain(await perform(call)));
  const spoilt = Object.fromEntries(
    Object.keys(X[0]).map((name) => [name, typeof X[0][name] === "number" ? Infinity : X[0][name]]),
  );
  // A selector's transform picks columns and reads no cell.
  if (call.name === "transform" && call.subject.kind === "FeatureSelector") return;
  await expectRejection(withRows(call, X.with(11, spoilt)), "INVALID_CELL", "row 11");
});

clause(
  "a method takes a table of no rows",
  OF_ROWS.filter(({ name }) => name !== "score"),
  (call) => withRows(call, []),
);
