import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { buildPlayground } from "../../scripts/build-playground";
import { expectedFlow, HOUSES, NEW_HOUSES } from "../browser/playground/houses";
import { AS_ON_IOS, PAGES, runInBrowser } from "./browser";
import { folder } from "./support";

beforeAll(() => buildPlayground(join(folder, "playground")));

const FLOW = `(${mainFlow})(...${JSON.stringify([HOUSES, NEW_HOUSES])})`;

test.each(PAGES)(
  "in %s, a file goes through the playground's views when isolated is %s",
  async (name, isolated) => {
    expect(await runInBrowser(name, isolated, "", FLOW)).toEqual([isolated, expectedFlow()]);
  },
);

test("the views need no more addresses than iOS gives a page", async () => {
  expect(await runInBrowser("WebKitGTK", false, AS_ON_IOS, FLOW)).toEqual([false, expectedFlow()]);
});

/** Runs in the browser, and works the playground in a frame. */
async function mainFlow(houses, newHouses) {
  const frame = Object.assign(document.createElement("iframe"), {
    src: "playground/",
    width: 1200,
    height: 800,
  });
  document.body.append(frame);
  const shown = (selector) =>
    [...frame.contentDocument.querySelectorAll(selector)].filter((each) => each.checkVisibility());
  const texts = (selector) => shown(selector).map(({ textContent }) => textContent);
  async function until(look) {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, 50));
      const [fault] = texts(".error").filter(Boolean);
      if (fault) throw new Error(fault);
      const found = shown(".status.running").length === 0 && look();
      if (found) return found;
    }
  }
  const withText = (selector, start) =>
    until(() => shown(selector).find((each) => each.textContent.startsWith(start)));
  const press = async (name) => (await withText("button", name)).click();
  const title = () => until(() => shown("main svg")[0]?.querySelector("title").textContent);
  function drop(area, name, text) {
    const dataTransfer = { files: [new frame.contentWindow.File([text], name)] };
    shown(`${area} .drop-zone`)[0].dispatchEvent(
      Object.assign(new Event("drop", { bubbles: true }), { dataTransfer }),
    );
  }
  async function download(name) {
    let address = "";
    frame.contentWindow.HTMLAnchorElement.prototype.click = function () {
      address = this.href;
    };
    await press(name);
    return (await fetch(await until(() => address))).text();
  }

  await title();
  drop("aside", "houses.csv", houses);
  await withText("p", "80 rows");
  const found = { firstRow: texts("tbody tr:first-child td"), titles: [], models: [] };
  for (const view of ["Tree", "Segment"]) found.titles.push(await press(view).then(title));
  await press("Reduce");
  await press("Select columns");
  found.kept = (await withText("h3", "2 of")).textContent;
  for (const [view, action] of [
    ["Forest", "Fit the forest"],
    ["AutoBoost", "Fit AutoBoost"],
  ]) {
    await press(view);
    await press(action);
    const score = await until(() => texts("dd")[0]);
    const [report] = (await download("Report")).match(/\w+, scored on \d+ rows/);
    if (view === "Forest") drop("main", "new.csv", newHouses);
    found.models.push({ score, report, predictions: await download("Download 2 predictions") });
  }
  return found;
}
