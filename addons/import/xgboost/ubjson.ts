// Universal Binary JSON (ubjson.org): a marker byte before each value, and big-endian numbers.

import { show } from "../../../bindings/base/text.js";
import { XGBOOST } from "../format.js";
import { Budget } from "../json.js";

interface NumberType {
  readonly bytes: number;
  readonly List: new (length: number) => { [index: number]: number };
  read(view: DataView, at: number): number;
}

const NUMBERS: Readonly<Record<string, NumberType | undefined>> = {
  i: { bytes: 1, List: Int8Array, read: (view, at) => view.getInt8(at) },
  U: { bytes: 1, List: Uint8Array, read: (view, at) => view.getUint8(at) },
  I: { bytes: 2, List: Int16Array, read: (view, at) => view.getInt16(at) },
  l: { bytes: 4, List: Int32Array, read: (view, at) => view.getInt32(at) },
  L: {
    bytes: 8,
    List: Float64Array,
    read: (view, at) => view.getInt32(at) * 2 ** 32 + view.getUint32(at + 4),
  },
  d: { bytes: 4, List: Float32Array, read: (view, at) => view.getFloat32(at) },
  D: { bytes: 8, List: Float64Array, read: (view, at) => view.getFloat64(at) },
};

/** Whether `bytes` start as an object in UBJSON does, with the length of its first key, and not as one in JSON. */
export function isUbjson(bytes: Uint8Array): boolean {
  return /^\{[iUIlL#]/.test(String.fromCharCode(...bytes.subarray(0, 2)));
}

/** An array of one type of number becomes a typed array. */
export function parseUbjson(bytes: Uint8Array): unknown {
  return new Parser(bytes).document();
}

class Parser {
  readonly #view: DataView;
  readonly #budget = new Budget();
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  #at = 0;

  constructor(private readonly bytes: Uint8Array) {
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  document(): unknown {
    const value = this.#value(this.#marker());
    if (this.#at < this.bytes.length) throw XGBOOST.damaged("something was added to its end");
    return value;
  }

  #value(marker: string): unknown {
    this.#budget.addValue();
    const type = NUMBERS[marker];
    if (type) return type.read(this.#view, this.#take(type.bytes));
    if (marker === "S") return this.#text(this.#length());
    if (marker === "C") return this.#text(1);
    if (marker === "T" || marker === "F") return marker === "T";
    if (marker === "Z") return null;
    if (marker !== "[" && marker !== "{")
      throw XGBOOST.damaged(`it has the unknown marker ${show(marker)} at byte ${this.#at - 1}`);
    this.#budget.enter();
    const container = marker === "[" ? this.#array() : this.#object();
    this.#budget.leave();
    return container;
  }

  #array(): unknown {
    const type = this.#skips("$") ? NUMBERS[this.#marker()] : null;
    const count = this.#skips("#") ? this.#length() : undefined;
    if (type === null) {
      const items: unknown[] = [];
      while (count === undefined ? !this.#skips("]") : items.length < count)
        items.push(this.#value(this.#marker()));
      return items;
    }
    if (!type || count === undefined)
      throw XGBOOST.damaged(`an array before byte ${this.#at} has a wrong type or no count`);
    const start = this.#take(count * type.bytes);
    const numbers = new type.List(count);
    for (let i = 0; i < count; i++) numbers[i] = type.read(this.#view, start + i * type.bytes);
    return numbers;
  }

  #object(): unknown {
    const count = this.#skips("#") ? this.#length() : undefined;
    const fields: Record<string, unknown> = Object.create(null);
    for (let i = 0; count === undefined ? !this.#skips("}") : i < count; i++) {
      this.#budget.addKey();
      const key = this.#text(this.#length());
      fields[key] = this.#value(this.#marker());
    }
    return fields;
  }

  #length(): number {
    const length = NUMBERS[this.#marker()];
    const value = length?.read(this.#view, this.#take(length.bytes)) ?? -1;
    if (Number.isInteger(value) && value >= 0) return value;
    throw XGBOOST.damaged(`it has no length before byte ${this.#at}`);
  }

  #text(length: number): string {
    const start = this.#take(length);
    return this.#decoder.decode(this.bytes.subarray(start, start + length));
  }

  #marker(): string {
    return String.fromCharCode(this.bytes[this.#take(1)]);
  }

  #skips(marker: string): boolean {
    const isThere = this.#marker() === marker;
    if (!isThere) this.#at--;
    return isThere;
  }

  /** Passes `count` bytes, and gives their start. */
  #take(count: number): number {
    if (count > this.bytes.length - this.#at) throw XGBOOST.damaged("it is cut short");
    this.#at += count;
    return this.#at - count;
  }
}
