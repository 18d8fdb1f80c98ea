// Reads and writes protocol buffers from a table of each message's fields. pbf trusts the lengths and wire types
// that it meets, so they are checked here, before anything is allocated for them.

import { PbfReader, PbfWriter } from "pbf";
import { grouped } from "../../bindings/base/text.js";
import { checkLimit, LIMITS } from "../../bindings/data/limits.js";

const WIRE_TYPES = { int: 0, double: 1, float: 5 } as const;
const DELIMITED = 2;
/** Node modes repeat millions of times in a large file, so a message's first few distinct texts are stored once. */
const SHARED_TEXTS = 16;

type Numeric = keyof typeof WIRE_TYPES;
type Kind = Numeric | "string" | "bytes" | Layout;
type Slot = readonly [tag: number, kind: Kind, count?: "repeated"];

/** A message's fields by name, in the order in which they are written. */
export interface Layout {
  readonly [name: string]: Slot;
}

export type Numbers = Float64Array | Int32Array | Uint8Array | readonly number[];

type One<K> = K extends Numeric
  ? number
  : K extends "string"
    ? string
    : K extends "bytes"
      ? Uint8Array
      : K extends Layout
        ? Message<K>
        : never;
type Many<K> = K extends Numeric ? Numbers : readonly One<K>[];

/** A message as an object. Any field may be absent, and so is an empty list. */
export type Message<L extends Layout> = {
  readonly [Name in keyof L]?: L[Name][2] extends "repeated" ? Many<L[Name][1]> : One<L[Name][1]>;
};

/** Throws a plain `Error` if `bytes` are not such a message. Its `bytes` fields are views of them. */
export function decode<L extends Layout>(layout: L, bytes: Uint8Array): Message<L> {
  return readMessage(layout, new PbfReader(bytes), bytes.length) as Message<L>;
}

export function encode<L extends Layout>(layout: L, message: Message<L>): Uint8Array<ArrayBuffer> {
  const writer = new PbfWriter();
  writeMessage(layout, message, writer);
  return writer.finish().slice();
}

function isNumeric(kind: Kind): kind is Numeric {
  return typeof kind === "string" && kind in WIRE_TYPES;
}

function wireTypeOf(kind: Kind): number {
  return isNumeric(kind) ? WIRE_TYPES[kind] : DELIMITED;
}

const namesByTag = new WeakMap<Layout, Map<number, string>>();

function readMessage(layout: Layout, reader: PbfReader, end: number): object {
  const names = namesByTag.get(layout) ?? new Map(Object.entries(layout).map(([name, [tag]]) => [tag, name]));
  namesByTag.set(layout, names);
  const message: Record<string, unknown> = {};
  const texts = new Map<unknown, unknown>();
  while (reader.pos < end) {
    const start = reader.pos;
    const key = reader.readVarint();
    // A key is the field's tag times 8, plus its wire type. Tags start at 1.
    const [name, wireType] = [names.get(Math.floor(key / 8)), key % 8];
    if (key < 8) throw new Error(`no field starts at byte ${grouped(start)}`);
    if (name === undefined) {
      reader.skip(wireType);
      continue;
    }
    const [, kind, count] = layout[name];
    const isPacked = count && isNumeric(kind) && wireType === DELIMITED;
    if (!isPacked && wireType !== wireTypeOf(kind)) {
      throw new Error(`the field at byte ${grouped(start)} has the wrong type`);
    }
    if (!count) {
      message[name] = readValue(kind, reader, end);
      continue;
    }
    message[name] ??= [];
    const list = message[name] as unknown[];
    // An item that is not packed is read as a list of one.
    const listEnd = isPacked ? readEnd(reader, end) : reader.pos + 1;
    while (reader.pos < listEnd) {
      const value = readValue(kind, reader, end);
      if (kind === "string" && texts.size < SHARED_TEXTS && !texts.has(value)) texts.set(value, value);
      list.push(kind === "string" ? (texts.get(value) ?? value) : value);
      checkLimit("items in one list", list.length, LIMITS.nodes, "Export a smaller model.");
    }
  }
  if (reader.pos > end) throw cutShort(end);
  for (const name in message) {
    const [, kind, count] = layout[name];
    // Long lists leave the JavaScript heap, which is far smaller than memory.
    if (count && isNumeric(kind)) message[name] = new Float64Array(message[name] as number[]);
  }
  return message;
}

function readValue(kind: Kind, reader: PbfReader, limit: number): unknown {
  if (kind === "int") return reader.readVarint(true);
  if (kind === "float") return reader.readFloat();
  if (kind === "double") return reader.readDouble();
  const start = reader.pos;
  const end = readEnd(reader, limit);
  if (typeof kind === "object") return readMessage(kind, reader, end);
  reader.pos = start;
  return kind === "string" ? reader.readString() : reader.readBytes();
}

/** Reads a length, and gives the position at which its content ends. */
function readEnd(reader: PbfReader, limit: number): number {
  const end = reader.readVarint() + reader.pos;
  if (end > limit) throw cutShort(limit);
  return end;
}

function cutShort(at: number): Error {
  return new Error(`a field is cut short at byte ${grouped(at)}`);
}

function writeMessage(layout: Layout, message: object, writer: PbfWriter): void {
  for (const [name, [tag, kind, count]] of Object.entries(layout)) {
    const field = (message as Record<string, unknown>)[name];
    if (field === undefined) continue;
    const values = count ? (field as Iterable<unknown>) : [field];
    const isPacked = count && isNumeric(kind);
    const writeAll = (): void => {
      for (const value of values) {
        if (!isPacked) writer.writeTag(tag, wireTypeOf(kind));
        writeValue(kind, value, writer);
      }
    };
    if (isPacked) writer.writeMessage(tag, writeAll, null);
    else writeAll();
  }
}

function writeValue(kind: Kind, value: unknown, writer: PbfWriter): void {
  if (kind === "int") writer.writeVarint(value as number);
  else if (kind === "float") writer.writeFloat(value as number);
  else if (kind === "double") writer.writeDouble(value as number);
  else if (kind === "string") writer.writeString(value as string);
  else if (kind === "bytes") writer.writeBytes(value as Uint8Array);
  else writer.writeRawMessage(() => writeMessage(kind, value as object, writer), null);
}
