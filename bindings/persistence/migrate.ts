// Brings a model from an older file into today's form, so that the classes know only that form.
// Nothing is checked here: what has an unexpected shape passes through, and its class refuses it.

import { isPlainObject } from "../base/rules.js";

/** A `Snapshot` as a file has it. The models inside its options and state are rebuilt already. */
export interface UncheckedSnapshot {
  readonly kind: unknown;
  readonly options: unknown;
  readonly state: unknown;
}

const EXACT = { maxExactCategories: null };

/** By kind, the options that format 1 did not have, each with the value that describes how its models were fitted. */
const OPTIONS_SINCE_FORMAT_1: Readonly<Record<string, object>> = {
  DecisionTreeClassifier: EXACT,
  DecisionTreeRegressor: EXACT,
  RandomForestClassifier: { ...EXACT, undersample: false },
  RandomForestRegressor: EXACT,
  ExtraTreesClassifier: { ...EXACT, undersample: false },
  ExtraTreesRegressor: EXACT,
  HistGradientBoostingClassifier: EXACT,
  HistGradientBoostingRegressor: EXACT,
  FeatureSelector: { search: "ranking", tolerance: 0 },
};

/** In format 1, a selector's order was its ranking, and it saved nothing about its folds. */
const SELECTOR_STATE = { order: null, foldOrders: [], chanceScore: null, stability: [] };

/** Step `i` turns format `i + 1` into the next. */
const STEPS = [fromFormat1];

export function migrate(snapshot: UncheckedSnapshot, version: number): UncheckedSnapshot {
  return STEPS.slice(version - 1).reduce((older, step) => step(older), snapshot);
}

function fromFormat1({ kind, options, state }: UncheckedSnapshot): UncheckedSnapshot {
  if (typeof kind !== "string" || !isPlainObject(options)) return { kind, options, state };
  const whole = kind === "FeatureSelector" && isPlainObject(state) ? { ...SELECTOR_STATE, ...state } : state;
  return { kind, options: { ...OPTIONS_SINCE_FORMAT_1[kind], ...options }, state: withNotations(whole) };
}

/** Of a column's notation, format 1 kept only the durations. Records could leave out any column. */
function withNotations(state: unknown): unknown {
  if (!isPlainObject(state) || !isPlainObject(state.schema) || !Array.isArray(state.schema.fields))
    return state;
  const fields = state.schema.fields.map((field) => {
    if (!isPlainObject(field)) return field;
    const { durations, ...rest } = field;
    return { ...rest, notation: { ...(durations ? { durations } : {}), unknown: true }, optional: true };
  });
  return { ...state, schema: { ...state.schema, fields } };
}
