import { expect, test } from "vitest";
import { importsFrom, PROGRAM } from "../browser/packed";
import { PAGES, runInBrowser } from "./browser";
import { expected } from "./support";

test.each(PAGES)("%s gives the same bits when isolated is %s", async (name, isolated) => {
  const script = importsFrom((entry) => `./node_modules/coppice/dist/browser/${entry.name}.js`) + PROGRAM;
  expect(await runInBrowser(name, isolated, script, "results()")).toEqual([isolated, expected]);
});
