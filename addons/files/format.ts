/** So many of a file's first bytes tell its format. */
export const HEAD_BYTES = 5;

export function formatOf(head: Uint8Array): "gzip" | "parquet" | "csv" {
  if (head[0] === 0x1f && head[1] === 0x8b) return "gzip";
  // A control character follows Parquet's mark, which a column named PAR1 lacks.
  return /^PAR1[^\t\n\r -\xff]/.test(String.fromCharCode(...head.subarray(0, HEAD_BYTES)))
    ? "parquet"
    : "csv";
}
