// Rewrites a WebAssembly module so that each access to memory first consults a shadow map, and traps unless allowed.

import binaryen from "assemblyscript/binaryen";
import { LINE_BYTES, SHADOW_START } from "./shadow.js";

/** An expression of the text format. */
type Form = string | Form[];

const ACCESS = /^(?:([if])(32|64)|v128)\.(?:atomic\.)?(?:load|store|rmw)(\d+)?(?:x(\d+))?|^memory\.atomic\./;
const BULK: Record<string, string> = { "memory.fill": "$checkedFill", "memory.copy": "$checkedCopy" };

const CHECKS = `
  (func $check (param $address i32) (param $offset i32) (param $bytes i32) (result i32)
    (local $line i32) (local $last i32)
    (if (local.get $bytes) (then
      (local.set $line (i32.add (local.get $address) (local.get $offset)))
      (local.set $last (i32.sub (i32.add (local.get $line) (local.get $bytes)) (i32.const 1)))
      (local.set $line (i32.div_u (local.get $line) (i32.const ${LINE_BYTES})))
      (local.set $last (i32.div_u (local.get $last) (i32.const ${LINE_BYTES})))
      (loop $lines
        (if (i32.eqz (i32.load8_u offset=${SHADOW_START} (local.get $line))) (then (unreachable)))
        (br_if $lines (i32.le_u (local.tee $line (i32.add (local.get $line) (i32.const 1))) (local.get $last))))))
    (local.get $address))
  (func $checkedFill (param $to i32) (param $value i32) (param $bytes i32)
    (memory.fill (call $check (local.get $to) (i32.const 0) (local.get $bytes)) (local.get $value) (local.get $bytes)))
  (func $checkedCopy (param $to i32) (param $from i32) (param $bytes i32)
    (memory.copy
      (call $check (local.get $to) (i32.const 0) (local.get $bytes))
      (call $check (local.get $from) (i32.const 0) (local.get $bytes))
      (local.get $bytes)))`;

/** The checked form of a module in the text format, with one empty custom section. */
export function instrument(text: string, section: string): Uint8Array {
  const guarded = print(guard(parse(text)));
  const module = binaryen.parseText(`${guarded.slice(0, -1)}${CHECKS})`);
  module.setFeatures(binaryen.Features.All);
  if (!module.validate()) throw new Error("The checked module is not valid.");
  module.addCustomSection(section, new Uint8Array());
  binaryen.setDebugInfo(true);
  return module.emitBinary();
}

function guard(form: Form): Form {
  if (typeof form === "string") return form;
  const [operator, ...rest] = form.map(guard);
  if (typeof operator !== "string") return form;
  if (operator in BULK) return ["call", BULK[operator], ...rest];
  const access = ACCESS.exec(operator);
  if (access) {
    const [, , typeBits = 128, bits = typeBits, lanes = 1] = access;
    const bytes = operator.startsWith("memory") ? 4 : (Number(bits) * Number(lanes)) / 8;
    const offset =
      rest.find((part) => typeof part === "string" && part.startsWith("offset="))?.slice(7) ?? "0";
    const address = rest.findIndex(Array.isArray);
    rest[address] = ["call", "$check", rest[address], ["i32.const", offset], ["i32.const", `${bytes}`]];
  }
  return [operator, ...rest];
}

function parse(text: string): Form {
  const open: Form[][] = [[]];
  for (const [token] of text.matchAll(/;;.*|\$?"(?:\\.|[^"\\])*"|[()]|[^\s()]+/g)) {
    if (token === "(") open.push([]);
    else if (!token.startsWith(";;")) {
      const finished = token === ")" ? (open.pop() as Form[]) : token;
      open[open.length - 1].push(finished);
    }
  }
  return open[0][0];
}

function print(form: Form): string {
  return typeof form === "string" ? form : `(${form.map(print).join(" ")})`;
}
