import { expect, test } from "vitest";
import { importsFrom, PROGRAM } from "../browser/packed";
import { AS_ON_IOS, PAGES, runInBrowser } from "./browser";
import { expected } from "./support";

test.each(PAGES)("%s gives the same bits when isolated is %s", async (name, isolated) => {
  const script = importsFrom((entry) => `./node_modules/coppice/dist/browser/${entry.name}.js`) + PROGRAM;
  expect(await runInBrowser(name, isolated, script, "results()")).toEqual([isolated, expected]);
});

test("with the addresses of iOS, eight workers fit at once and leave the page room for a gigabyte", async () => {
  const script = `import { DecisionTreeRegressor } from "./node_modules/coppice/dist/browser/coppice.js";
    ${AS_ON_IOS}
    const fit = (y) => new DecisionTreeRegressor().fitAsync([[1], [2]], [0, y]);`;
  const call = `Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map(fit))
    .then((trees) => [trees.map((tree) => tree.predict([[2]])[0]), new ArrayBuffer(1e9).byteLength])`;
  const [, outcome] = await runInBrowser("WebKitGTK", false, script, call);
  expect(outcome).toEqual([[1, 2, 3, 4, 5, 6, 7, 8], 1e9]);
});
