import type { Note, Remedy } from "../../study/notes.js";
import { listed, quoted } from "../wording.js";

/** The finding, and the flag that changes it. */
export function noteText({ finding, remedy }: Note): string {
  return remedy ? `${finding} ${remedy.when}, pass ${flagOf(remedy)}.` : finding;
}

function flagOf({ action, columns }: Remedy): string {
  if (action === "keep" || action === "drop") return `--${action} ${listed(...columns)}`;
  if (action === "groups" || action === "time") return `--${action} ${quoted(columns[0])}`;
  return action === "text" ? `--types ${quoted(`${columns[0]}=text`)}` : `--task ${action}`;
}
