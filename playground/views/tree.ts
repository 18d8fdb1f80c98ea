import { counted } from "../../bindings/base/text.js";
import type { Page } from "../page.js";
import { button, element, hint } from "../ui/dom.js";
import { numberField, sliderField } from "../ui/fields.js";
import { cell, figures, scoreTiles, tiles } from "../ui/results.js";
import type { FollowedRow } from "../worker/models/followed-row.js";
import type { TreePicture } from "../worker/models/tree-picture.js";
import { downloads } from "./downloads.js";
import { predictions } from "./predictions.js";
import { resultView, type View } from "./result-view.js";

export function treeView(page: Page): View {
  const depth = sliderField("Depth", (depth) => page.set("tree", { depth }));
  const row = numberField("Follow row", (row) => page.set("tree", { row, branch: [] }));
  const open = (branch: readonly boolean[]): void => page.set("tree", { branch });
  const useAll = (): void => page.set("tree", { only: null, branch: [] });
  const worker = page.quickWorker;
  return resultView(page, {
    name: "tree",
    heading: "Grow a tree",
    about:
      "A deeper tree fits its training rows better. See where it stops helping on the rows that it has not seen.",
    worker,
    fields: [depth, row],
    settle(settings, { problem, summary }) {
      depth.show(settings.depth, { min: 1, max: 20 });
      row.show(settings.row, { min: 1, max: summary.rowCount, placeholder: "none" });
      const only = settings.only?.filter((name) => problem.columns.includes(name));
      const isBeyond = (settings.row ?? 0) > summary.rowCount;
      return { ...settings, only: only?.length ? only : null, row: isBeyond ? Number.NaN : settings.row };
    },
    present: (answer, { settings: { only, branch } }) => [
      !!only &&
        element(
          "p",
          { className: "note" },
          `This tree has only the columns that Reduce kept: ${only.join(", ")}. `,
          button("Use all ticked columns", useAll, { className: "link" }),
        ),
      ...scoreTiles(answer),
      !!answer.followed && followedRow(answer.followed),
      answer.trail.length > 0 && trail(answer.trail, (length) => open(branch.slice(0, length))),
      ...picture(answer, open),
    ],
    extras: [downloads(page, worker, ["report", "model", "onnx"]), predictions(page, worker)],
  });
}

/** The way to the branch on show. Each step leads back to its own branch. */
function trail(conditions: readonly string[], onBack: (length: number) => void): HTMLElement {
  const steps = ["Whole tree", ...conditions].map((words, i) =>
    i === conditions.length
      ? element("li", { ariaCurrent: "step" }, words)
      : element(
          "li",
          {},
          button(words, () => onBack(i), { className: "link" }),
        ),
  );
  return element("nav", { ariaLabel: "The branch on show" }, element("ol", { className: "trail" }, ...steps));
}

/** The picture, in which each folded box is a button that opens its branch. */
function picture(
  { figures: svgs, isTooWide, boxes }: TreePicture,
  onOpen: (branch: readonly boolean[]) => void,
): (Node | false)[] {
  const node = figures("tree", svgs);
  node.classList.toggle("scrolled", isTooWide);
  const folded = node.querySelectorAll<SVGElement>("[data-folded]");
  for (const box of folded) {
    const { branch = [], condition } = boxes.get(Number(box.dataset.node)) ?? {};
    const ariaLabel = `Open ${counted(Number(box.dataset.folded), "leaf", "leaves")} where ${condition}`;
    const onclick = (): void => {
      onOpen(branch);
      node.scrollIntoView({ block: "start" });
    };
    Object.assign(box, { role: "button", tabIndex: 0, ariaLabel, onclick });
    box.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onclick();
    };
  }
  // A screen reader does not look inside an image.
  if (folded.length > 0) node.querySelector("svg")?.setAttribute("role", "group");
  const advice = [
    isTooWide && "Scroll sideways to see all of it.",
    folded.length > 0 && "Press a dashed box to open its branch.",
  ];
  return [advice.some(Boolean) && hint(advice.filter(Boolean).join(" ")), node];
}

function followedRow({ heading, tiles: answers, cells, moreCount }: FollowedRow): HTMLElement {
  const values = cells.map(({ name, text, isAsked }) =>
    element(
      "div",
      { className: isAsked ? "marked" : "" },
      element("dt", {}, name),
      element("dd", {}, cell(text)),
    ),
  );
  const more = moreCount > 0 ? ` It has ${counted(moreCount, "more column")}.` : "";
  return element(
    "section",
    { className: "card stack" },
    element("h3", {}, heading),
    tiles(answers) || "",
    element("dl", { className: "values" }, ...values),
    hint(`The tree asks this row about the values in bold.${more}`),
  );
}
