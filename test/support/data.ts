import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { test } from "vitest";

const folder = process.env.COPPICE_DATA;

/** A test that reads the larger data sets. Without COPPICE_DATA it is skipped, and says why. */
export function dataTest(title, body, timeout?) {
  test(
    title,
    (context) => {
      context.skip(!folder, "set COPPICE_DATA to the folder of the larger data sets");
      return body();
    },
    timeout,
  );
}

function dataPath(name) {
  return join(folder, name);
}

export function dataBytes(name) {
  const bytes = readFileSync(dataPath(name));
  return name.endsWith(".gz") ? gunzipSync(bytes) : bytes;
}
