// Work on several machines, measured with worker processes and a Redis on this one.
//
//   npm run bench:queue -- [workers] [files] [--rows=20000000] [--write]

import { runSections } from "../report.js";
import { measureFiles } from "./files.js";
import { measureWorkers } from "./workers.js";

const rows = process.argv.find((argument) => argument.startsWith("--rows="))?.slice("--rows=".length);

await runSections({
  workers: measureWorkers,
  files: () => measureFiles(Number(rows ?? 20_000_000)),
});
