// Jest runs a test in a realm of its own, but a worker's messages arrive in the classes of the realm around it, where
// `instanceof` fails.

/** A copy of `message` in this realm's classes. Typed arrays keep their buffers. */
export function inThisRealm(message: unknown): unknown {
  if (typeof message !== "object" || message === null) return message;
  if (Array.isArray(message)) return Array.from(message, inThisRealm);
  const name = Object.prototype.toString.call(message).slice("[object ".length, -1);
  if (name === "Date") return new Date(message as Date);
  if (!ArrayBuffer.isView(message))
    return Object.fromEntries(Object.entries(message).map(([key, value]) => [key, inThisRealm(value)]));
  const { buffer, byteOffset, length } = message as Uint8Array;
  return new globalThis[name as "Uint8Array"](buffer, byteOffset, length);
}
