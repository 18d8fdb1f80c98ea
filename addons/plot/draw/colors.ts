// Marks name their colour. The theme turns the name into a value when the picture is written.

/** Each colour on a light and on a dark page. The series are Okabe and Ito's, which colour-blind readers tell apart. */
export const COLORS = {
  paper: ["#ffffff", "#14181d"],
  ink: ["#1c2128", "#e8edf2"],
  muted: ["#505a66", "#b0bac5"],
  rule: ["#9aa4af", "#66717d"],
  grid: ["#e5e9ed", "#2a313a"],
  blue: ["#0072b2", "#3d9be0"],
  orange: ["#e69f00", "#e69f00"],
  green: ["#009e73", "#12b386"],
  pink: ["#cc79a7", "#d98ab6"],
  red: ["#d55e00", "#ee7326"],
  sky: ["#56b4e9", "#9bd6f7"],
  yellow: ["#b8ab14", "#f0e442"],
} as const;

/** A themed colour, or one that is the same on every page. */
export type Color = keyof typeof COLORS | `#${string}` | "none";

export const SERIES: readonly Color[] = ["blue", "orange", "green", "pink", "red", "sky", "yellow"];

/** From low to high. Every step shows on a light and on a dark page. */
export const RAMP: readonly Color[] = [
  "#1f78d1",
  "#5578c8",
  "#8277b5",
  "#a87699",
  "#c87a75",
  "#e0854b",
  "#f09a14",
];
