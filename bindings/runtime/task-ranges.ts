/** Deals out tasks so that each worker gets consecutive ones. One that has none left steals half of the longest range. */
export class TaskRanges {
  readonly #ranges = new Map<object, { next: number; end: number }>();

  constructor(private readonly count: number) {}

  /** There must be a task left. */
  nextFor(worker: object): number {
    let range = this.#ranges.get(worker);
    if (!range || range.next === range.end) {
      range = this.#ranges.size === 0 ? { next: 0, end: this.count } : this.#steal();
      this.#ranges.set(worker, range);
    }
    return range.next++;
  }

  #steal(): { next: number; end: number } {
    const longest = [...this.#ranges.values()].reduce((a, b) => (b.end - b.next > a.end - a.next ? b : a));
    const { next, end } = longest;
    longest.end = (next + end) >> 1;
    return { next: longest.end, end };
  }
}
