import { impurityCurve } from "coppice";
import * as plots from "coppice/plot";
import { describe, expect, test } from "vitest";
import { formatAlike, formatNumber, formatShare } from "../../addons/plot/draw/numbers.js";
import { expectError } from "../support/expect.js";
import { GALLERY, plotsNamedBy, titanic } from "./gallery.js";
import { textsOf } from "./support.js";

const TAG = /<\/?(svg|title|desc|style|g|rect|line|path|circle|text)( [\w-]+="[^"<>]*")*\/?>/g;

test.each(Object.keys(GALLERY))("%s is a titled, described SVG with no NaN or undefined in it", (name) => {
  const svg = GALLERY[name]({});
  expect(svg).toMatch(
    /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"[^>]* role="img"[^>]*><title>[^<]+<\/title><desc>[^<]+</,
  );
  expect(svg).not.toMatch(/NaN|Infinity|undefined|null|\[object/);
});

describe("users' text stays text", () => {
  test.each([
    ["markup", "<script>&lt;", "&lt;script&gt;&amp;lt;"],
    ["quotes", `a" onload='b`, "a&quot; onload='b"],
    ["control characters", "a\u0000\r\n\u001b\u0085\u202eb", "a b"],
    ["lone surrogates", "a\ud800b\udfff\uffff🌳", "a\ufffdb\ufffd\ufffd🌳"],
  ])("%s", (_, text, written) => {
    for (const [kind, plot] of Object.entries(plotsNamedBy((i) => `${text}${i}`))) {
      const svg = plot();
      expect(svg, kind).toContain(written);
      expect(svg.replace(TAG, ""), kind).not.toMatch(/[<>"\p{Cc}\p{Cs}\uffff]|&(?!(amp|lt|gt|quot);)/u);
    }
  });

  test("a long name keeps both ends, whole characters, and all of itself as a tooltip", () => {
    const feature = `start${"🌳".repeat(60)}end`;
    const svg = plots.plotImportances([{ feature, importance: 1 }]);
    expect(textsOf(svg).slice(1, 3).join("\n")).toMatch(/^start🌳+\n🌳+…🌳+end$/u);
    expect(svg).toContain(`<title>${feature}</title>`);
  });
});

test("an empty title is not drawn, and the picture keeps an accessible name", () => {
  const svg = GALLERY.roc({ title: "" });
  expect(textsOf(svg)).not.toContain("ROC curves");
  expect(svg).toContain("<title>ROC curves</title>");
});

test("a fixed theme needs no style sheet", () => {
  for (const theme of ["light", "dark"]) expect(GALLERY.roc({ theme })).not.toContain("style");
});

test("numbers are short, and never round to a sign or a certainty that they lack", () => {
  expect([0.12345, -2024.4, 1234567, 1.5e-7, -2e21].map((value) => formatNumber(value))).toEqual([
    "0.123",
    "−2024",
    "1,234,567",
    "1.5e−7",
    "−2e21",
  ]);
  expect(formatAlike([0.3, -0.0001, 0.1 + 0.2], 0.01)).toEqual(["0.30", "0.00", "0.30"]);
  expect([0, 0.00004, 0.99996, 1].map(formatShare)).toEqual(["0%", "0.004%", ">99.9%", "100%"]);
});

describe("bad input", () => {
  test.each(Object.entries(plots))("%s refuses what it cannot draw, and unknown options", (name, plot) => {
    const lead = { plotPredictions: [[1]], modelReport: [titanic().tree, titanic().X] }[name] ?? [];
    for (const value of [undefined, null, 3, "tree", [], {}, [null], { a: 1 }, new Date(0)]) {
      expect(() => plot(...lead, value)).toThrow(expect.objectContaining({ name: "CoppiceError" }));
    }
    expectError(() => plot(...lead, {}, { titel: "x" }), "INVALID_OPTION", '"title"');
  });

  test("a range that overflows is an error, not a picture of NaN", () => {
    const curve = impurityCurve([-1.7e308, -1.6e308, 1.6e308, 1.7e308], [0, 1, 0, 1]);
    expectError(() => plots.plotImpurityCurve(curve), "INVALID_INPUT", "too large");
  });
});
