/** So many of a file's first bytes show whether it is Parquet. */
export const HEAD_BYTES = 5;

export function isParquet(head: Uint8Array): boolean {
  // A control character follows Parquet's mark, which a column named PAR1 lacks.
  return /^PAR1[^\t\n\r -\xff]/.test(String.fromCharCode(...head.subarray(0, HEAD_BYTES)));
}

export function isGzipName(name: string): boolean {
  return /\.gz$/i.test(name);
}
