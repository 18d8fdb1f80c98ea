// Deliberate faults, to show that the checks can fail.

import { expect, test } from "vitest";
import { link, runtime } from "../../bindings/runtime/runtime";
import { withWorkspace } from "../../bindings/runtime/workspace";
import { instrument } from "../../scripts/instrument";

const TRAP = "unreachable";

test("a kernel may read a block and its spare line, but not a byte before or after, nor once it is released", () => {
  const { crc32, scanCells } = runtime().kernels;
  const released = withWorkspace((space) => {
    const [, block] = [0, 1, 2].map(() => space.reserve(64));
    crc32(0, block, 128);
    expect(() => crc32(0, block, 129)).toThrow(TRAP);
    expect(() => crc32(0, block - 1, 1)).toThrow(TRAP);
    return block;
  });
  expect(() => scanCells(released, 1)).toThrow(TRAP);
});

test.each([
  ["(drop (f64.load offset=4 AT))", 12],
  ["(drop (i32.load16_u AT))", 2],
  ["(drop (v128.load8x8_u AT))", 8],
  ["(drop (v128.load32_splat AT))", 4],
  ["(drop (v128.load64_lane 1 AT (v128.const i64x2 0 0)))", 8],
  ["(i32.store8 AT (i32.const 1))", 1],
  ["(v128.store AT (v128.const i64x2 0 0))", 16],
  ["(drop (i32.atomic.rmw.add AT (i32.const 1)))", 4],
  ["(memory.fill AT (i32.const 0) (i32.const 100))", 100],
  ["(memory.copy AT (i32.const 0) (i32.const 100))", 100],
  ["(memory.copy BLOCK AT (i32.const 100))", 100],
])("%s traps on its first byte too many", (access, reach) => {
  const body = access.replace("AT", "(local.get 0)").replace("BLOCK", "(local.get 1)");
  const text = `(module (import "env" "memory" (memory 1 65536 shared)) (func (export "touch") (param i32 i32) ${body}))`;
  const { touch } = link(new WebAssembly.Module(instrument(text, "probe")), runtime().memory);
  withWorkspace((space) => {
    const block = space.reserve(64);
    touch(block + 128 - reach, block);
    expect(() => touch(block + 129 - reach, block)).toThrow(TRAP);
  });
});
