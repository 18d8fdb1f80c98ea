// Shares short bursts of tasks between the thread that leads a fit and any that assist it.
//
// The leader posts a number of tickets and takes them itself until none is left, so it never depends on a helper
// that has not started. It takes tasks from the last down and helpers from the first up, so that a task tends to stay
// with the core that has its data in cache. A burst lasts microseconds, too short to sleep between, so helpers spin
// before they doze.

/** Rows are shared out in chunks of a fixed size, so that float sums do not depend on the number of threads. */
export const CHUNK_ROWS = 4096;
const SPINS_BEFORE_DOZING = 200_000;
const DOZE_NANOSECONDS = 100_000;


@inline
export function chunksOf(rowCount: i32): i32 {
  return (rowCount + CHUNK_ROWS - 1) / CHUNK_ROWS;
}


@final
@unmanaged
export class Team {
  /** Tasks not yet taken; it goes below zero as threads find none. */
  private tickets: i32;
  /** Tasks not yet finished. */
  private unfinished: i32;
  private disbanded: i32;
  /** The tasks from `lowest` up to `end` are not yet taken. Only the leader touches `end`. */
  private lowest: i32;
  private end: i32;


  @inline
  private addressOf(offset: usize): usize {
    return changetype<usize>(this) + offset;
  }


  @inline
  get isDisbanded(): bool {
    return atomic.load<i32>(this.addressOf(offsetof<Team>("disbanded"))) != 0;
  }

  disband(): void {
    atomic.store<i32>(this.addressOf(offsetof<Team>("disbanded")), 1);
  }

  post(taskCount: i32): void {
    this.lowest = 0;
    this.end = taskCount;
    atomic.store<i32>(this.addressOf(offsetof<Team>("unfinished")), taskCount);
    atomic.store<i32>(this.addressOf(offsetof<Team>("tickets")), taskCount);
  }

  /** A task's number, or a negative one when none is left. */
  take(isLeader: bool): i32 {
    if (atomic.sub<i32>(this.addressOf(offsetof<Team>("tickets")), 1) <= 0) return -1;
    return isLeader ? --this.end : atomic.add<i32>(this.addressOf(offsetof<Team>("lowest")), 1);
  }

  finish(): void {
    atomic.sub<i32>(this.addressOf(offsetof<Team>("unfinished")), 1);
  }

  /** Returns false if the team is disbanded first. */
  awaitTickets(): bool {
    return this.awaitCount(this.addressOf(offsetof<Team>("tickets")), true);
  }

  /** Returns false if the team is disbanded first. Without helpers it never waits. */
  awaitFinished(): bool {
    return this.awaitCount(this.addressOf(offsetof<Team>("unfinished")), false);
  }

  private awaitCount(address: usize, isPositive: bool): bool {
    for (let spins = 0; !this.isDisbanded; spins++) {
      const count = atomic.load<i32>(address);
      if (count > 0 == isPositive) return true;
      if (spins > SPINS_BEFORE_DOZING) atomic.wait<i32>(address, count, DOZE_NANOSECONDS);
    }
    return false;
  }
}
