// Serves a LightGBM file over HTTP, and gives the three strongest reasons for each row's prediction.
//
//   npm run build && npx tsx examples/serve-lightgbm.ts [path/to/model.txt]
//   curl localhost:3000 -d '[{"Pclass":3,"Sex":"male","Age":22,"SibSp":1,"Fare":7.25,"Embarked":"S"}]'
//
// The default model says who survived the Titanic.

import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type RequestListener } from "node:http";
import { pathToFileURL } from "node:url";
import {
  CoppiceError,
  type ImportedClassifier,
  type ImportedRegressor,
  shapValues,
  type TableInput,
} from "coppice";
import { fromLightgbm } from "coppice/import";

const MAX_BODY_BYTES = 1_000_000;
const REASONS = 3;

type Model = ImportedClassifier | ImportedRegressor;

/** A reason's `effect` is on the raw score of the class that is predicted, so a positive one speaks for it. */
function explain(model: Model, rows: TableInput): object[] {
  const predictions = Array.from<unknown>(model.predict(rows));
  const classes = model.task === "classification" ? model.classes : [null];
  const explanations = classes.map((label) =>
    label === null || predictions.includes(label) ? shapValues(model, rows, { class: label }) : undefined,
  );
  const shares = model.task === "classification" ? model.predictProba(rows) : undefined;
  const cells = explanations.find(Boolean)?.data.toRecords() ?? [];
  return predictions.map((prediction, row) => {
    const k = shares ? shares.classes.indexOf(prediction as never) : 0;
    const effects = explanations[k]?.values.row(row) ?? [];
    const reasons = model.featureNamesIn
      .map((column, j) => ({ column, value: cells[row][column], effect: effects[j] }))
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
      .slice(0, REASONS);
    return { prediction, probability: shares?.row(row)[k], reasons };
  });
}

/** `undefined` for a body that is too long. */
async function readBody(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  return size <= MAX_BODY_BYTES ? Buffer.concat(chunks).toString() : undefined;
}

export function createHandler(model: Model): RequestListener {
  return async (request, response) => {
    const answer = (status: number, body: unknown): void => {
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    };
    try {
      if (request.method !== "POST") return answer(405, { error: "POST an array of rows, as JSON." });
      const body = await readBody(request);
      if (body === undefined) return answer(413, { error: `Send at most ${MAX_BODY_BYTES} bytes.` });
      answer(200, explain(model, JSON.parse(body)));
    } catch (error) {
      // Coppice's messages name the row and the column at fault.
      if (error instanceof CoppiceError || error instanceof SyntaxError)
        return answer(400, { error: error.message });
      console.error(error);
      answer(500, { error: "The prediction failed." });
    }
  };
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  const model = fromLightgbm(readFileSync(process.argv[2] ?? new URL("models/titanic.txt", import.meta.url)));
  const port = Number(process.env.PORT ?? 3000);
  createServer(createHandler(model)).listen(port, "127.0.0.1", () =>
    console.log(`Listening on port ${port}.`),
  );
}
