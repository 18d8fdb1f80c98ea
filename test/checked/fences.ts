// Installs the checked core, and keeps its shadow map in step with the workspaces.

import { readFileSync } from "node:fs";
import { setWasmModule } from "coppice";
import { view } from "../../bindings/runtime/memory";
import { runtime } from "../../bindings/runtime/runtime";
import { Workspace } from "../../bindings/runtime/workspace";
import { CHECKED_FILE, LINE_BYTES, SHADOW_BYTES, SHADOW_START } from "../../scripts/shadow";

setWasmModule(new WebAssembly.Module(readFileSync(CHECKED_FILE)));
if (runtime().heap.allocate(SHADOW_BYTES).start !== SHADOW_START)
  throw new Error("The core was already in use.");

const mark = (address, lines, isAllowed) =>
  view(Uint8Array, SHADOW_START + address / LINE_BYTES, lines).fill(Number(isAllowed));

// The first page holds constants, and inference reads address 0 in place of a branch.
mark(0, SHADOW_START / LINE_BYTES, true);

const { reserve, release } = Workspace.prototype;
const blocks = new WeakMap();

Workspace.prototype.reserve = function (bytes) {
  // The line before each block stays forbidden, and so fences the block before it too.
  const address = reserve.call(this, bytes + LINE_BYTES) + LINE_BYTES;
  // A block's one spare line is its allowance for vector overrun.
  const lines = Math.ceil(bytes / LINE_BYTES) + 1;
  mark(address, lines, true);
  // A kernel that counts on fresh memory being zero then reads NaN, -1 or an address out of range.
  view(Uint8Array, address, lines * LINE_BYTES).fill(0xff);
  if (!blocks.has(this)) blocks.set(this, []);
  blocks.get(this).push([address, lines]);
  return address;
};

Workspace.prototype.release = function () {
  for (const [address, lines] of blocks.get(this)?.splice(0) ?? []) mark(address, lines, false);
  release.call(this);
};
