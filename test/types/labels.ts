// Labels take their type from `y`. Nothing here is run.

import {
  DecisionTreeClassifier,
  type Estimator,
  GridSearchCV,
  HistGradientBoostingClassifier,
  type Label,
  LinearRegression,
  LogisticRegression,
  loadModel,
  Pipeline,
  RandomForestClassifier,
  StandardScaler,
  type Table,
  type Target,
} from "coppice";
import { expectTypeOf } from "vitest";

declare const X: Table;
declare const words: string[];
declare const bytes: Uint8Array;

expectTypeOf(new DecisionTreeClassifier().fit(X, words).predict(X)).toEqualTypeOf<string[]>();
expectTypeOf(new LogisticRegression().fit(X, X.numbers("y")).predict(X)).toEqualTypeOf<number[]>();
expectTypeOf((await new RandomForestClassifier().fitAsync(X, X.texts("y"))).predict(X)).toEqualTypeOf<
  string[]
>();
expectTypeOf(new DecisionTreeClassifier().fit(X, words).classes[0]).toExtend<string | undefined>();
expectTypeOf(new DecisionTreeClassifier().fit(X, words)).toExtend<DecisionTreeClassifier<string>>();
expectTypeOf(new LinearRegression().fit(X, [1, 2])).toEqualTypeOf<LinearRegression>();

// A column may hold any type, so it neither gives one nor contradicts one.
expectTypeOf(new DecisionTreeClassifier().fit(X, X.column("y")).predict(X)).toEqualTypeOf<Label[]>();
expectTypeOf(new DecisionTreeClassifier<string>().fit(X, X.column("y")).predict(X)).toEqualTypeOf<string[]>();

// @ts-expect-error: numbers are not strings.
new DecisionTreeClassifier<string>().fit(X, [0, 1]);
// @ts-expect-error: strings are not numbers.
await new RandomForestClassifier<number>().fitAsync(X, words);
// @ts-expect-error: a workflow has the labels of its estimator.
new Pipeline({ tree: new DecisionTreeClassifier<string>() }).fit(X, [0, 1]);

const steps = { scale: new StandardScaler(), model: new LogisticRegression() };
expectTypeOf(new Pipeline(steps).fit(X, words).predict(X)).toEqualTypeOf<string[]>();
const search = new GridSearchCV({ estimator: new DecisionTreeClassifier(), paramGrid: { maxDepth: [1, 2] } });
expectTypeOf(search.fit(X, [true, false] as boolean[]).predict(X)).toEqualTypeOf<boolean[]>();

const loaded = loadModel(bytes, Pipeline<{ scale: StandardScaler; model: LogisticRegression<string> }>);
expectTypeOf(loaded.namedSteps.scale).toEqualTypeOf<StandardScaler>();
expectTypeOf(loaded.predict(X)).toEqualTypeOf<string[]>();

// Code that takes any model, or any labels, needs no cast.
for (const model of [new DecisionTreeClassifier(), new HistGradientBoostingClassifier(), search])
  model.fit(X, words).score(X, words);
export function fitted<M extends Estimator>(model: M, y: Target): M {
  return model.fit(X, y);
}
export function predicted<L extends Label>(model: RandomForestClassifier<L>, y: L[]): L[] {
  model.fit(X, y);
  return model.predict(X);
}
