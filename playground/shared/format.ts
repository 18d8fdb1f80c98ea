const THREE_DIGITS = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function formatTime(milliseconds: number): string {
  return milliseconds >= 1000
    ? `${THREE_DIGITS.format(milliseconds / 1000)} s`
    : `${THREE_DIGITS.format(milliseconds)} ms`;
}

export function formatBytes(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(bytes || 1) / 3), 3);
  return `${THREE_DIGITS.format(bytes / 1000 ** power)} ${["bytes", "kB", "MB", "GB"][power]}`;
}
