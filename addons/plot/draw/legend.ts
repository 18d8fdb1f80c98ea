import type { Color } from "./colors.js";
import { type Attributes, type Block, type Content, circle, line, rectangle, shifted } from "./svg.js";
import { BODY, label, SMALL, textWidth } from "./text.js";

/** A sample of a mark, centred on y = 0, and what it means. */
export interface Key {
  readonly sample: Content;
  readonly sampleWidth: number;
  readonly text: string;
}

const ROW_HEIGHT = 20;
const SAMPLE_GAP = 6;
const KEY_GAP = 18;
const MAX_TEXT_WIDTH = 300;
const STEP_WIDTH = 12;
/** More keys than this are aligned in columns. */
const MAX_FLOWING_KEYS = 9;

export function lineKey(text: string, style: Attributes): Key {
  return { text, sampleWidth: 22, sample: line([0, 0], [22, 0], style) };
}

export function boxKey(text: string, style: Attributes): Key {
  return { text, sampleWidth: 12, sample: rectangle([0, -6], [12, 6], { rx: 2, ...style }) };
}

export function dotKey(text: string, style: Attributes, radius = 4): Key {
  return { text, sampleWidth: 2 * radius, sample: circle([radius, 0], radius, style) };
}

/** Steps of colour between the words for their two ends. */
export function rampKey(
  text: string,
  [low, high]: readonly [string, string],
  steps: readonly { fill: Color; opacity?: number }[],
): Key {
  const start = textWidth(low, SMALL) + 4;
  const end = start + steps.length * STEP_WIDTH;
  const sample = [
    label(low, [0, 0], SMALL),
    steps.map((style, i) =>
      rectangle([start + i * STEP_WIDTH, -5], [start + (i + 1) * STEP_WIDTH, 5], style),
    ),
    label(high, [end + 4, 0], SMALL),
  ];
  return { text, sample, sampleWidth: end + 6 + textWidth(high, SMALL) };
}

/** The keys in rows: flowing if they are few, and in columns if they are many. */
export function legend(keys: readonly Key[], width: number): Block {
  const widths = keys.map(({ sampleWidth, text }) =>
    Math.min(sampleWidth + SAMPLE_GAP + Math.min(textWidth(text, BODY), MAX_TEXT_WIDTH), width),
  );
  if (keys.length > MAX_FLOWING_KEYS) widths.fill(Math.max(...widths));
  let x = 0;
  let y = ROW_HEIGHT / 2;
  const marks = keys.map(({ sample, sampleWidth, text }, i) => {
    if (x > 0 && x + widths[i] > width) [x, y] = [0, y + ROW_HEIGHT];
    const start = sampleWidth + SAMPLE_GAP;
    const key = shifted(x, y, sample, label(text, [start, 0], BODY, { maxWidth: widths[i] - start }));
    x += widths[i] + KEY_GAP;
    return key;
  });
  return { height: keys.length > 0 ? y + ROW_HEIGHT / 2 : 0, marks };
}
