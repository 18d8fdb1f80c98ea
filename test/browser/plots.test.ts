import { fileURLToPath } from "node:url";
import { LinearRegression } from "coppice";
import { modelReport } from "coppice/plot";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { GALLERY, plotsNamedBy, titanic } from "../plot/gallery.js";
import { launchChromium, openPage } from "./support.js";

let browser: unknown;
let page: unknown;

beforeAll(async () => {
  browser = await launchChromium();
  ({ page } = await openPage(browser));
});
afterAll(() => browser?.close());

/** Runs in the page. Lists each text that leaves its picture or its node, and each pair of texts or nodes that overlap. */
function findFaults() {
  const SLACK = 0.5;
  const boxed = (element) => ({
    element,
    name: element.firstChild.textContent,
    box: element.getBoundingClientRect(),
  });
  const holds = (outer, inner) =>
    ["left", "top"].every((side) => inner[side] >= outer[side] - SLACK) &&
    ["right", "bottom"].every((side) => inner[side] <= outer[side] + SLACK);
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;
  const frame = document.querySelector("svg").getBoundingClientRect();
  const texts = [...document.querySelectorAll("text")].map(boxed);
  const nodes = [...document.querySelectorAll("[data-node]")].map(boxed);
  const faults = [];
  for (const { element, name, box } of texts) {
    const card = element.closest("[data-node]")?.querySelector("rect").getBoundingClientRect();
    if (!holds(card ?? frame, box)) faults.push(`clipped: ${name}`);
  }
  for (const shape of document.querySelectorAll("path, circle, rect, line")) {
    if (!holds(frame, shape.getBoundingClientRect())) faults.push(`clipped: ${shape.tagName}`);
  }
  for (const items of [texts, nodes]) {
    items.forEach((a, i) => {
      for (const b of items.slice(0, i))
        if (overlap(a.box, b.box)) faults.push(`overlap: ${b.name} | ${a.name}`);
    });
  }
  return faults;
}

async function faultsOf(svg) {
  await page.setContent(svg);
  return page.evaluate(findFaults);
}

describe("no text is clipped or overlaps another", () => {
  test.each(Object.keys(GALLERY))("%s", async (name) => {
    for (const width of [undefined, 300, 430, 1100]) {
      expect(await faultsOf(GALLERY[name]({ width })), `width ${width}`).toEqual([]);
    }
  });

  test.each(["W", "m", "i", "@", "%", "Щ", "é", "歳", "🌳"])("in names made of %s", async (character) => {
    for (const [kind, plot] of Object.entries(plotsNamedBy((i) => `${character.repeat(70)}${i}`))) {
      expect(await faultsOf(plot({ width: 360 })), kind).toEqual([]);
    }
  });

  test("and the measure finds both faults when the type is enlarged", async () => {
    const faults = await faultsOf(GALLERY.tree({}).replaceAll('font-size="12"', 'font-size="30"'));
    expect(faults).toContainEqual(expect.stringMatching(/^clipped/));
    expect(faults).toContainEqual(expect.stringMatching(/^overlap/));
  });
});

test("a browser in another locale and time zone writes the same strings as Node", async () => {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(new URL("../plot/gallery.ts", import.meta.url))],
    bundle: true,
    globalName: "bundle",
    write: false,
  });
  const abroad = await openPage(browser, { locale: "de-DE", timezoneId: "Asia/Kolkata" });
  await abroad.page.addScriptTag({ content: outputFiles[0].text });
  for (const [name, plot] of Object.entries(GALLERY)) {
    expect(await abroad.page.evaluate((key) => bundle.GALLERY[key]({}), name), name).toBe(plot({}));
  }
  expect(abroad.errors).toEqual([]);
});

test("markup, controls and lone surrogates in names leave well-formed XML, with no element of theirs", async () => {
  const name = (i) => `<b onclick="x">&'\u0000\u001b\ud800\uffff]]></svg><img src=x>${i}`;
  for (const [kind, plot] of Object.entries(plotsNamedBy(name))) {
    const parsed = await page.evaluate(
      (svg) =>
        ["image/svg+xml", "text/html"].map((type) => {
          const root = new DOMParser().parseFromString(svg, type).documentElement;
          const strangers = root.querySelectorAll("parsererror, b, img, [onclick]").length;
          return { strangers, showsName: root.textContent.includes(`<b onclick="x">&'`) };
        }),
      plot(),
    );
    const clean = { strangers: 0, showsName: true };
    expect(parsed, kind).toEqual([clean, clean]);
  }
});

describe("themes", () => {
  const [LIGHT, DARK] = ["rgb(255, 255, 255)", "rgb(20, 24, 29)"];
  const paper = (on) => on.$eval("svg > rect", (rect) => getComputedStyle(rect).fill);

  test.each([
    ["auto", "light", LIGHT],
    ["auto", "dark", DARK],
    ["light", "dark", LIGHT],
    ["dark", "light", DARK],
  ])("theme %s in a %s page", async (theme, scheme, expected) => {
    await page.setContent(`<body style="color-scheme: ${scheme}">${GALLERY.roc({ theme })}`);
    expect(await paper(page)).toBe(expected);
  });

  test("a file opened alone follows its reader's preference", async () => {
    const { page: reader } = await openPage(browser, { colorScheme: "dark" });
    await reader.goto(`data:image/svg+xml,${encodeURIComponent(GALLERY.roc({}))}`);
    expect(await paper(reader)).toBe(DARK);
  });
});

test("a picture is one image to a screen reader, named by its title", async () => {
  await page.setContent(GALLERY["impurity importances"]({ title: "Who survived" }));
  expect(await page.getByRole("img", { name: "Who survived", exact: true }).count()).toBe(1);
});

test("a report fits a phone and a desktop, shows its own pictures, and asks for nothing", async () => {
  const { forest, X, y } = titanic();
  const long = "a_name_with_no_space_".repeat(6);
  const rows = X.select("Sex", "Pclass").withColumn(long, X.numbers("SibSp"));
  const sections = [{ heading: long, plots: [GALLERY.coefficients({})] }];
  const reports = [
    modelReport(forest, X, y, { sections, notes: [long] }),
    modelReport(new LinearRegression().fit(rows, X.numbers("Fare")), rows, X.numbers("Fare"), {
      sections,
      target: long,
    }),
  ];
  const { page: own, errors } = await openPage(browser);
  own.on("request", (request) => errors.push(request.url()));
  for (const report of reports) {
    await own.setContent(report);
    for (const width of [320, 768, 1280]) {
      await own.setViewportSize({ width, height: 800 });
      const found = await own.evaluate(() => ({
        width: document.documentElement.scrollWidth,
        imageWidth: document.querySelector("img").naturalWidth,
        shown: [...document.querySelectorAll("figure:not(.own)")].map(
          (figure) => [...figure.querySelectorAll("svg")].filter((svg) => svg.checkVisibility()).length,
        ),
      }));
      expect({ ...found, shown: [...new Set(found.shown)] }).toEqual({ width, imageWidth: 720, shown: [1] });
    }
    for (const [svg] of report.matchAll(/<svg .*?<\/svg>/g)) expect(await faultsOf(svg)).toEqual([]);
  }
  expect(errors).toEqual([]);
});
