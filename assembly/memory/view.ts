/** Borrowed, unchecked memory. Compiles to a bare address. */
@final
@unmanaged
export class View<T> {

  @inline
  @operator("[]")
  get(index: i32): T {
    return load<T>(this.addressOf(index));
  }


  @inline
  @operator("[]=")
  set(index: i32, value: T): void {
    store<T>(this.addressOf(index), value);
  }


  @inline
  addressOf(index: i32): usize {
    return changetype<usize>(this) + <usize>index * sizeof<T>();
  }

  /** The same memory from `index` on. */
  @inline
  from(index: i32): View<T> {
    return changetype<View<T>>(this.addressOf(index));
  }

  /** The same memory read as another type. */
  @inline
  cast<U>(): View<U> {
    return changetype<View<U>>(this);
  }

  /** The 16 bytes that start at `index`. */
  @inline
  vectorAt(index: i32): v128 {
    return v128.load(this.addressOf(index));
  }


  @inline
  setVector(index: i32, value: v128): void {
    v128.store(this.addressOf(index), value);
  }

  /** Zeroes `count` elements. */
  @inline
  clear(count: i32): void {
    memory.fill(this.addressOf(0), 0, <usize>count * sizeof<T>());
  }


  @inline
  copyFrom(source: View<T>, count: i32): void {
    memory.copy(this.addressOf(0), source.addressOf(0), <usize>count * sizeof<T>());
  }
}
