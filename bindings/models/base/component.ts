import { check, type OptionRules, type Resolved, resolveOptions } from "../../base/options.js";
import { isPlainObject, rule } from "../../base/rules.js";
import { encodeModel, toModelJson } from "../../persistence/save.js";
import { type ModelJson, SNAPSHOT, type Snapshot } from "../../persistence/snapshot.js";

/**
 * Anything that is made from options, and so can be cloned and saved: a model, a sampler, a set of folds.
 * Each concrete class has a static `kind`.
 */
export abstract class Component<Options extends object = object> {
  /** The class's name, which survives minification. */
  readonly kind: string;
  /** The options, with every default filled in. */
  readonly options: Resolved<Options>;

  constructor(rules: OptionRules<Options>, options: Options | undefined) {
    this.kind = (new.target as unknown as { kind: string }).kind;
    this.options = resolveOptions(this.kind, rules, options);
  }

  /** An unfitted copy, with some options changed. */
  clone(overrides: Partial<Options> = {}): this {
    check(`${this.kind}.clone`, "overrides", rule("an object of options", isPlainObject), overrides);
    return new (this.constructor as new (options: object) => this)({ ...this.options, ...overrides });
  }

  /** The bytes of `saveModel` in a form that JSON keeps. `loadModel` reads it. */
  toJSON(): ModelJson {
    return toModelJson(encodeModel(this));
  }

  /** @internal */
  [SNAPSHOT](): Snapshot {
    return { kind: this.kind, options: this.options, state: null };
  }
}

/** False for an instance of a user's subclass, whose code only the calling thread has. */
export function isBuiltIn(value: unknown): value is Component {
  return value instanceof Component && Object.hasOwn(value.constructor, "kind");
}
