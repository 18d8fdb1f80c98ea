import type { Job } from "../calls/job.js";
import type { Part } from "../page.js";
import type { CallName } from "../worker/calls.js";
import { button, element, setText } from "./dom.js";

/** What a job is doing, with a button that cancels it and then starts it again. `ending` is said once it is done. */
export function statusLine<Name extends CallName>(
  job: Job<Name>,
  restart?: () => void,
): Part<[ending?: string]> {
  const bar = element("progress", { ariaLabel: "Progress" });
  const text = element("span", { role: "status", tabIndex: -1 });
  const again = restart ?? (() => job.request && job.start(job.request));
  const action = button("", () => (job.isRunning ? job.cancel() : again()), { className: "small" });
  const node = element("div", { className: "status" }, action, bar, text);
  return {
    node,
    show(ending = "") {
      const { status } = job;
      const activity = status.is === "running" ? status.activity : null;
      const hasAction = activity !== null || status.is === "cancelled";
      if (!hasAction && document.activeElement === action) text.focus({ preventScroll: true });
      action.hidden = !hasAction;
      bar.hidden = !activity;
      node.classList.toggle("running", activity !== null);
      if (typeof activity?.share === "number") bar.value = activity.share;
      else bar.removeAttribute("value");
      setText(action, activity ? "Cancel" : "Start again");
      setText(
        text,
        activity ? `${activity.step}…` : hasAction ? "Cancelled." : status.is === "done" ? ending : "",
      );
    },
  };
}
