// A WebAssembly binary as text in a script, in a form that gzip compresses better than the bytes themselves. Base64
// hides their repeats, and costs a third more after gzip. Any bytes survive.
//
// The text is a list of numbers: the byte values, commonest first; then the code, each byte as its position in that
// list; and after a space, the bytes that followed `local.get`, `local.set` and `local.tee`. With those taken out, code
// that differs only in its locals repeats. A number below `SHORT_CODES` is one *digit*, a character from "#" to "~",
// and a larger one is two.

const FIRST_DIGIT = 35;
const DIGITS = 92;
const SHORT_CODES = 90;
const LOCAL_GET = 0x20;
const LOCAL_TEE = 0x22;

/** Binaries that are given one `sample` to count bytes in get the same digits, so gzip finds what they have in common. */
export function encodeInlined(bytes: Uint8Array, sample = bytes): string {
  const counts = new Array<number>(256).fill(0);
  for (const byte of withoutLocals(sample).code) counts[byte]++;
  const commonest = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const { code, locals } = withoutLocals(bytes);
  return `${toDigits([...commonest, ...code.map((byte) => commonest.indexOf(byte))])} ${toDigits(locals)}`;
}

function withoutLocals(bytes: Uint8Array): Record<"code" | "locals", number[]> {
  const [code, locals]: number[][] = [[], []];
  let isLocal = false;
  for (const byte of bytes) {
    (isLocal ? locals : code).push(byte);
    isLocal = !isLocal && byte >= LOCAL_GET && byte <= LOCAL_TEE;
  }
  return { code, locals };
}

function toDigits(numbers: readonly number[]): string {
  const digits = numbers.flatMap((number) => {
    const excess = number - SHORT_CODES;
    return excess < 0 ? [number] : [SHORT_CODES + Math.floor(excess / DIGITS), excess % DIGITS];
  });
  return digits.map((digit) => String.fromCharCode(FIRST_DIGIT + digit)).join("");
}

/** It runs once, before the engine has optimised it, so it is one loop with no calls. */
export function decodeInlined(text: string): Uint8Array<ArrayBuffer> {
  const digits = new TextEncoder().encode(text);
  const bytes = new Uint8Array(text.length);
  const space = text.indexOf(" ");
  let end = 0;
  for (let at = 0, local = space + 1; at < space; ) {
    let number = digits[at++] - FIRST_DIGIT;
    if (number >= SHORT_CODES) number += (number - SHORT_CODES) * (DIGITS - 1) + digits[at++] - FIRST_DIGIT;
    const byte = end < 256 ? number : bytes[number];
    bytes[end++] = byte;
    if (byte < LOCAL_GET || byte > LOCAL_TEE || end <= 256 || local === text.length) continue;
    number = digits[local++] - FIRST_DIGIT;
    if (number >= SHORT_CODES)
      number += (number - SHORT_CODES) * (DIGITS - 1) + digits[local++] - FIRST_DIGIT;
    bytes[end++] = number;
  }
  return bytes.subarray(256, end);
}
