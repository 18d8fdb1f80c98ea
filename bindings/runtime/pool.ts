// Shares the workers fairly between the batches that run at once. Workers start when first needed, and then stay.

import { coreCount } from "./cores.js";
import { CEILING_STEP, LEAST_PAGES, MOST_PAGES, runtime } from "./runtime.js";
import { Thread } from "./thread.js";

/** A batch, as the pool sees it. */
export interface Claim {
  /** The most workers that it can use. */
  readonly limit: number;
  readonly script: string;
  readonly wantsWorker: boolean;
  readonly isOver: boolean;
  /** How many it has. The pool keeps this count. */
  held: number;
  /** Uses the worker that `acquire` gives until there is no more to do, or `shouldYield`. It never rejects. */
  work(acquire: () => Thread): Promise<void>;
  /** Called when a worker is back in the pool. */
  onReturned(): void;
}

/** While every core is busy, a batch with no worker still gets one, up to this many more, so a short fit never waits for a long task. */
const EXTRA_WORKERS = 4;
/** Past that, batches take turns of this length. */
const TURN_MILLISECONDS = 50;
/**
 * A host may report more cores than it gives. Starting a worker is a fixed piece of work, so one that takes this many
 * times the quickest start shows that the cores are full, and for a while no more are started.
 */
const CROWDED_SLOWDOWN = 2.5;
const CROWDED_MILLISECONDS = 10_000;

/** Longest waiting first. */
const claims = new Set<Claim>();
let idle: Thread[] = [];
let lent = 0;
let starting = 0;
/** The longest script that has been asked for, which serves every job so far. */
let script = "";
/**
 * The most pages that a worker's own memory may have. WebKit reserves them all at once, and has only 64 GiB of addresses
 * for a web page, or 16 GiB on iOS. So the ceiling starts low, and rises when a task needs more.
 */
let ceiling = LEAST_PAGES;
let quickestStart = Number.POSITIVE_INFINITY;
let crowdedUntil = 0;

export function enqueue(claim: Claim): void {
  claims.add(claim);
  if (claim.script.length > script.length) {
    script = claim.script;
    quickestStart = Number.POSITIVE_INFINITY;
  }
  dispatch();
}

/** Whether `claim` should give back a worker that it has had `since` then, so that another batch gets its share. */
export function shouldYield(claim: Claim, since: number): boolean {
  if (claims.size === 1) return false;
  const others = [...claims].filter((other) => other !== claim && !other.isOver);
  const isOverbooked = lent > Math.max(coreCount(), claim.limit);
  if (claim.held > 1) {
    return others.some(
      (other) =>
        other.held < claim.held && (isOverbooked || (other.wantsWorker && other.held + 1 < claim.held)),
    );
  }
  return (
    performance.now() - since > TURN_MILLISECONDS &&
    others.some((other) => other.held === 0 && other.wantsWorker)
  );
}

/** For a worker that ran out of memory. Returns whether the one that replaces it will have more. */
export function raiseCeiling(thread: Thread): boolean {
  if (thread.sharesMemory || thread.ceiling === MOST_PAGES) return false;
  ceiling = Math.max(ceiling, CEILING_STEP * thread.ceiling);
  return true;
}

function dispatch(): void {
  for (const claim of claims) if (claim.isOver) claims.delete(claim);
  for (const thread of idle) if (thread.script !== script || thread.ceiling < ceiling) thread.end();
  idle = idle.filter(({ isAlive }) => isAlive);
  for (;;) {
    const [claim] = [...claims].filter(({ wantsWorker }) => wantsWorker).sort((a, b) => a.held - b.held);
    if (!claim || !hasRoomFor(claim)) return;
    void lend(claim);
  }
}

function hasRoomFor({ held, limit }: Claim): boolean {
  const share = Math.max(coreCount(), limit);
  if (held === 0) return lent < share + EXTRA_WORKERS;
  const mayStart = starting < Math.max(2, lent / 2) && (lent < 2 || Date.now() > crowdedUntil);
  return lent < share && (idle.length > 0 || mayStart);
}

async function lend(claim: Claim): Promise<void> {
  let thread: Thread | undefined;
  claim.held++;
  lent++;
  await claim.work(() => {
    // Where the core cannot start, no worker must be left to keep the process alive.
    runtime();
    thread = idle.pop() ?? start();
    thread.wake();
    return thread;
  });
  claim.held--;
  lent--;
  thread?.rest();
  if (thread) idle.push(thread);
  claim.onReturned();
  if (claims.delete(claim)) claims.add(claim);
  dispatch();
}

function start(): Thread {
  const thread = new Thread(script, ceiling);
  const began = Date.now();
  starting++;
  void thread.started.then((time) => {
    starting--;
    quickestStart = Math.min(quickestStart, time - began);
    if (time - began > CROWDED_SLOWDOWN * quickestStart) crowdedUntil = time + CROWDED_MILLISECONDS;
    dispatch();
  });
  return thread;
}
