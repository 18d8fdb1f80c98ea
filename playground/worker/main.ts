// Answers the page's calls, one at a time.

import { faultOf } from "../shared/fault.js";
import { CALLS, type Order, type Reply } from "./calls.js";
import type { Run } from "./run.js";

/** The least time between two reports of one step. */
const REPORT_MILLISECONDS = 100;

let running = new AbortController();

addEventListener("message", async ({ data }: MessageEvent<Order>) => {
  if (data === "abort") return running.abort();
  running = new AbortController();
  try {
    reply({ answer: await CALLS[data.name](data.request as never, runWith(running.signal)) });
  } catch (error) {
    reply({ fault: faultOf(error) });
  }
});

function reply(message: Reply): void {
  postMessage(message);
}

function runWith(signal: AbortSignal): Run {
  return {
    step(step) {
      let reported = 0;
      reply({ activity: { step, share: null } });
      return {
        signal,
        onProgress({ done, total }) {
          if (performance.now() - reported < REPORT_MILLISECONDS) return;
          reported = performance.now();
          reply({ activity: { step, share: done / total } });
        },
      };
    },
  };
}
