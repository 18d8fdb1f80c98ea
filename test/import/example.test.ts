import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { fromLightgbm } from "coppice/import";
import { expect, onTestFinished, test } from "vitest";
import { createHandler } from "../../examples/serve-lightgbm";
import expected from "../fixtures/import/titanic.json";
import { expectClose } from "../support/expect";
import { latest } from "./support";

const titanic = fromLightgbm(readFileSync("examples/models/titanic.txt"));

/** Serves `model` on loopback. The function returned sends a body, and gives the status and the answer. */
async function serve(model) {
  const server = createServer(createHandler(model)).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return async (body, method = "POST") => {
    const response = await fetch(`http://127.0.0.1:${server.address().port}`, { method, body });
    return [response.status, await response.json()];
  };
}

test("the example answers with LightGBM's own probability and its three strongest reasons", async () => {
  const [status, answers] = await (await serve(titanic))(JSON.stringify(expected.rows));
  expect([status, answers.length]).toEqual([200, expected.rows.length]);
  answers.forEach(({ prediction, probability, reasons }, row) => {
    const shares = expected.probabilities[row];
    expect(prediction).toBe(Number(shares[1] > 0.5));
    expectClose(probability, shares[prediction]);
    const strongest = Object.entries(expected.rows[row])
      .map(([column, value], j) => ({ column, value, effect: (prediction ? 1 : -1) * expected.shap[row][j] }))
      .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
      .slice(0, 3);
    expect(reasons).toEqual(
      strongest.map((reason) => ({ ...reason, effect: expect.closeTo(reason.effect, 9) })),
    );
  });
});

test("the example serves a regressor too", async () => {
  const { open, rows, predictions } = latest("lightgbm", "poisson");
  const [, answers] = await (await serve(open()))(JSON.stringify(rows));
  expectClose(
    answers.map(({ prediction }) => prediction),
    predictions,
    1e-6,
  );
});

test("the example says what is wrong with a request, and goes on serving", async () => {
  const send = await serve(titanic);
  const refusal = (status, words) => [status, { error: expect.stringContaining(words) }];
  expect(await send(JSON.stringify([{ ...expected.rows[0], Age: "old" }]))).toEqual(refusal(400, '"Age"'));
  expect(await send("[{")).toEqual(refusal(400, "JSON"));
  expect(await send(" ".repeat(1_000_001))).toEqual(refusal(413, "at most"));
  expect(await send(undefined, "GET")).toEqual(refusal(405, "POST"));
  expect(await send("[]")).toEqual([200, []]);
});
