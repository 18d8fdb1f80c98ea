// Keeps models packed in linear memory, so that predicting one row does not begin with a copy of the whole model.
//
// The cache does not keep a model alive, and is not told when one is collected. So it is a segmented LRU. A model starts
// in a small probation tier, where those that are used once and dropped hold little memory. If it is asked for again
// after its eviction, it goes into the large tier.

import type { Ensemble } from "../engine/ensemble.js";
import { view } from "../runtime/memory.js";
import { Workspace } from "../runtime/workspace.js";
import { packEnsemble } from "./pack.js";

const MIB = 2 ** 20;
const LARGE_BYTES = 16 * MIB;

interface Tier {
  /** The model that was packed last does not count, so it may have any size. */
  readonly maxBytes: number;
  bytes: number;
  /** Least recently used first. */
  readonly entries: Set<Packed>;
}

export interface Packed {
  readonly address: number;
  readonly walker: number;
  readonly space: Workspace;
  /** Room for one row and then its results. A view of a shared memory stays valid when that grows. */
  readonly row: Float64Array;
  readonly tier: Tier;
}

const probation: Tier = { maxBytes: 4 * MIB, bytes: 0, entries: new Set() };
const reused: Tier = { maxBytes: 256 * MIB, bytes: 0, entries: new Set() };
const byEnsemble = new WeakMap<Ensemble, Packed>();
let latest: Packed | undefined;
/** All the entries share one walker, which is larger than a small model. */
let shared: { space: Workspace; walker: number } | undefined;

/** `ensemble` in linear memory. It stays there at least until another is asked for or a fit starts. */
export function packed(ensemble: Ensemble): Packed {
  let entry = byEnsemble.get(ensemble);
  if (entry && entry === latest) return entry;
  if (!entry?.tier.entries.delete(entry)) {
    const tier = entry ? reused : probation;
    for (const oldest of tier.entries) {
      if (tier.bytes <= tier.maxBytes) break;
      evict(oldest);
    }
    entry = pack(ensemble, tier);
    tier.bytes += entry.space.bytes;
    byEnsemble.set(ensemble, entry);
  }
  entry.tier.entries.add(entry);
  latest = entry;
  return entry;
}

/** Runs `work`, which may reserve memory that lasts as long as `entry` and counts as part of it. */
export function withModelSpace<T>({ space, tier }: Packed, work: (space: Workspace) => T): T {
  tier.bytes -= space.bytes;
  try {
    return work(space);
  } finally {
    tier.bytes += space.bytes;
  }
}

/** Lets a fit use the memory that new and large models hold, instead of growing it. */
export function releaseModels(aboveBytes = LARGE_BYTES): void {
  for (const entry of probation.entries) evict(entry);
  for (const entry of reused.entries) if (entry.space.bytes > aboveBytes) evict(entry);
  if (reused.bytes > 0) return;
  shared?.space.release();
  shared = undefined;
}

function evict(entry: Packed): void {
  entry.tier.bytes -= entry.space.bytes;
  entry.tier.entries.delete(entry);
  entry.space.release();
  if (entry === latest) latest = undefined;
}

function pack(ensemble: Ensemble, tier: Tier): Packed {
  shared ??= filled(new Workspace(), (space) => ({
    space,
    walker: space.run(({ createWalker }) => createWalker()),
  }));
  const { walker } = shared;
  // Chunks in proportion to the model leave little of the last one unused.
  return filled(new Workspace(128 * ensemble.members.length), (space) => {
    const address = packEnsemble(ensemble, space);
    // A binary link turns one output into two.
    const length = ensemble.featureCount + ensemble.baseline.length + 1;
    return { address, walker, space, row: view(Float64Array, space.reserve(8 * length), length), tier };
  });
}

/** Frees `space` if `fill` throws. */
function filled<T>(space: Workspace, fill: (space: Workspace) => T): T {
  try {
    return fill(space);
  } catch (error) {
    space.release();
    throw error;
  }
}
