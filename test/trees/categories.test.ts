import { DecisionTreeClassifier, DecisionTreeRegressor, exportText } from "coppice";
import { expect, test } from "vitest";
import { times } from "../support/random";

/** Rows from [category, target, count] triples. */
function groups(...triples) {
  const rows = triples.flatMap(([kind, y, count]) => times(count, () => ({ kind, y })));
  return [{ kind: rows.map(({ kind }) => kind) }, rows.map(({ y }) => y)];
}

test("one split sets apart a category from the middle of the alphabet", () => {
  const model = new DecisionTreeClassifier().fit(...groups(["C", 0, 3], ["Q", 1, 2], ["S", 0, 3]));
  expect(exportText(model)).toBe(
    "all rows\n├─ kind is not Q: class 0 (100% of 6 rows)\n└─ kind is Q: class 1 (100% of 2 rows)",
  );
});

test("an unseen category follows the heavier child, not the missing values", () => {
  const [X, y] = groups(["a", 1, 6], ["b", 5, 2], [null, 5, 2]);
  const tree = new DecisionTreeRegressor();
  expect([...tree.fit(X, y).predict({ kind: ["new", null] })]).toEqual([1, 5]);
  expect(tree.decisionPath({ kind: ["new"] })[0].conditions).toEqual(["kind is an unseen category"]);
  const sampleWeight = y.map((value) => (value === 5 ? 10 : 1));
  expect([...tree.fit(X, y, { sampleWeight }).predict({ kind: ["new"] })]).toEqual([5]);
});

test("a category that a node never saw follows its heavier child", () => {
  const X = { side: [0, 0, 0, 1, 1, 1, 1, 1], kind: ["a", "b", "c", "a", "b", "b", "b", "b"] };
  const model = new DecisionTreeRegressor().fit(X, [100, 100, 100, 1, 2, 2, 2, 2]);
  expect([...model.predict([{ side: 1, kind: "c" }])]).toEqual([2]);
});

test("rare categories are pooled, and an unseen one joins the pool", () => {
  const [X, y] = groups(["common", 0, 100], ...times(50, (i) => [`rare ${i}`, 1 + (i % 2), 1]));
  const model = new DecisionTreeRegressor().fit(X, y);
  expect([...model.predict({ kind: ["common", "rare 0", "rare 1", "new"] })]).toEqual([0, 1.5, 1.5, 1.5]);
  expect(exportText(model)).toContain("kind is (other): 1.5 (50 rows)");
});

test("hundreds of categories are divided exactly", () => {
  const [X, y] = groups(...times(700, (i) => [`c${i}`, (i * 7) % 3 === 0, 10]));
  const model = new DecisionTreeClassifier().fit(X, y);
  expect([model.getNLeaves(), model.score(X, y)]).toEqual([2, 1]);
});

test("numeric codes are categories only when marked", () => {
  const [X, y] = groups([1, 0, 2], [2, 1, 2], [3, 0, 2]);
  expect(new DecisionTreeClassifier().fit(X, y).getNLeaves()).toBe(3);
  const model = new DecisionTreeClassifier({ categorical: ["kind"] }).fit(X, y);
  expect([model.getNLeaves(), ...model.predict([[2], [3]])]).toEqual([2, 1, 0]);
});
