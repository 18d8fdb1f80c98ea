// What the views of results share. A result belongs to the request that made it: it is current while the choices would
// make that request again, and otherwise it is marked as old and offers nothing to download.

import type { Job } from "../calls/job.js";
import type { WorkerQueue } from "../calls/worker-queue.js";
import type { Page, Part, Ready } from "../page.js";
import {
  type DataFile,
  type FitRequest,
  type Frame,
  keyOf,
  type ResultView,
  type Settings,
  type ShowRequest,
} from "../shared/requests.js";
import { element, errorLine, refill, setText, whenChanged } from "../ui/dom.js";
import { statusLine } from "../ui/status.js";
import type { AnswerOf, RequestOf } from "../worker/calls.js";

export interface View extends Part<[isShown: boolean, frame: Frame]> {
  readonly heading: string;
  readonly about: string;
}

export interface ResultViewPlan<Name extends ResultView> {
  readonly name: Name;
  readonly heading: string;
  readonly about: string;
  readonly worker: WorkerQueue;
  /** The button that starts a long fit. Without one, the view follows its controls. */
  readonly action?: string;
  /** The settings that a finished fit follows without the button. */
  readonly live?: readonly (keyof Settings[Name])[];
  readonly hasPlots?: false;
  readonly fields: readonly Part<never>[];
  /** Shows the settings in the fields, and returns them with the automatic ones filled in. */
  settle(settings: Settings[Name], ready: Ready): Settings[Name];
  present(answer: AnswerOf<Name>, request: FitRequest<Name>): (Node | false)[];
  /** What stands below the result. It gets the request only while that is current. */
  readonly extras?: readonly Part<[request: FitRequest<NoInfer<Name>> | null, isShown: boolean]>[];
}

export function resultView<Name extends ResultView>(page: Page, plan: ResultViewPlan<Name>): View {
  const { name, heading, about, worker, action, extras = [] } = plan;
  const job: Job<Name> = page.job(name, worker);
  /** Set from a press of the button until the data is ready. */
  let isAsked = false;
  const ask = (): void => {
    isAsked = true;
    page.refresh();
  };

  const status = statusLine(job, ask);
  const submit = action ? [element("button", { type: "submit" }, action)] : [];
  const form = element(
    "form",
    { className: "fields", noValidate: true },
    ...plan.fields.map(({ node }) => node),
    element("div", { className: "actions" }, ...submit, status.node),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    if (action) ask();
  };
  const error = errorLine();
  const oldMark = element("p", { className: "note", role: "status" });
  const results = element("div", { className: "results" });
  const node = element("div", {}, form, error, oldMark, results, ...extras.map((extra) => extra.node));

  const present = whenChanged((result: typeof job.result) =>
    refill(results, result ? plan.present(result.answer, result.request as FitRequest<Name>) : []),
  );
  const leaveOtherFile = whenChanged((_: DataFile) => {
    if (job.status.is !== "done") job.stop();
  });
  /** Equal for the requests that one fit serves. */
  const fitKey = (request: unknown): string => {
    const { problem, settings = {} } = (request ?? {}) as Partial<FitRequest>;
    const live: readonly unknown[] = plan.live ?? [];
    return keyOf([problem, Object.entries(settings).filter(([setting]) => !live.includes(setting))]);
  };

  /** What the choices ask for, or `null` while some are missing or invalid. */
  function wanted(): FitRequest<Name> | null {
    const { ready, source } = page;
    if (!ready) return null;
    const settings = plan.settle(source.settings[name], ready);
    return Object.values(settings).some(Number.isNaN)
      ? null
      : { view: name, problem: ready.problem, settings };
  }

  function run(fit: FitRequest<Name>, frame: Frame): void {
    const request = (
      plan.hasPlots === false ? fit : ({ ...fit, frame } satisfies ShowRequest<Name>)
    ) as RequestOf<Name>;
    const isRefitting = job.isRunning && fitKey(job.request) !== fitKey(job.result?.request);
    const isFitted =
      !isRefitting && fitKey(job.result?.request) === fitKey(fit) && fitKey(job.request) === fitKey(fit);
    if (isAsked) void job.start(request);
    else if (!action || isFitted) job.ensure(request);
  }

  function show(isShown: boolean, frame: Frame): void {
    const { file } = page.source.reading;
    leaveOtherFile(file);
    const isWaiting = page.summaryJob.isRunning;
    const fit = isShown ? wanted() : null;
    if (fit) run(fit, frame);
    // A view that follows its controls has nothing to show for invalid ones, and must not hold up the reading.
    else if (!action && isShown && !isWaiting) job.clear();
    else if (!action && job.isRunning) job.stop();
    if (fit || !isWaiting) isAsked = false;

    const made = job.result?.request as FitRequest<Name> | undefined;
    const result = made?.problem.reading.file === file ? job.result : null;
    const isCurrent = !!fit && keyOf([made?.problem, made?.settings]) === keyOf([fit.problem, fit.settings]);
    for (const extra of extras) extra.show(isCurrent ? fit : null, isShown);
    if (!isShown) return;
    const isBusy = job.isRunning || isWaiting;
    const isOld = !!result && !isCurrent && !isBusy;
    form.hidden = !page.summary || (!page.ready && !isWaiting);
    status.show(action && isCurrent ? "Done." : "");
    setText(error, job.fault && fitKey(job.request) === fitKey(fit) ? job.fault.message : "");
    setText(
      oldMark,
      isOld
        ? `These results are for earlier choices.${action && fit ? ` Press “${action}” to renew them.` : ""}`
        : "",
    );
    present(result);
    results.ariaBusy = String(isBusy);
    results.classList.toggle("old", isOld);
    results.inert = isOld;
  }

  return { heading, about, node, show };
}
