// Kernels own no heap. They reserve scratch from the caller's workspace, which frees it all at once.
// Only the thread that owns the memory may reserve, so code that runs on workers does it up front,
// in a `create…` function.

import { View } from "./view";

/** Takes a float so that a request above 4 GiB is refused instead of wrapping around. */
@external("host", "reserve")
declare function reserveBytes(bytes: f64): usize;

/** Room for `count` elements: uninitialised, 64-byte aligned, with 64 spare bytes for vector overrun. */
@inline
export function reserve<T>(count: i32): View<T> {
  return changetype<View<T>>(reserveBytes(<f64>count * <f64>sizeof<T>()));
}

/** Room for `rows` by `columns` elements, whose product may not fit 32 bits. */
@inline
export function reserveGrid<T>(rows: i32, columns: i32): View<T> {
  return changetype<View<T>>(reserveBytes(<f64>rows * <f64>columns * <f64>sizeof<T>()));
}

/** A zeroed instance of an unmanaged class. Field initialisers do not run. */
@inline
export function create<T>(): T {
  const address = reserveBytes(<f64>offsetof<T>());
  memory.fill(address, 0, offsetof<T>());
  return changetype<T>(address);
}
