import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { readCsv } from "coppice/csv";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readParts, readTable } from "../../addons/files/read";

/** The bytes as a stream of chunks of this size. */
function streamOf(content, size = 65_536) {
  const bytes = Buffer.from(content);
  const starts = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) => i * size);
  return Readable.from(starts.map((start) => bytes.subarray(start, start + size)));
}

async function partsOf(content, options = {}, chunkSize = undefined) {
  const parts = [];
  for await (const part of readParts(streamOf(content, chunkSize), options)) parts.push(part);
  return parts;
}

const GZIPPED = { fileName: "a.csv.gz" };
const recordsOf = (parts) => parts.flatMap((part) => part.toRecords());
const lines = (count, line) => Array.from({ length: count }, (_, i) => `${line(i)}\n`).join("");

describe("a CSV file in parts", () => {
  test("has the rows that were written, wherever the bytes and the parts are cut", async () => {
    const note = fc.constantFrom("plain", '5" pipe', "a,b", 'say "hi",\n"ok"', "\n,\nx", "café €", '"');
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(note, note), { minLength: 1, maxLength: 30 }),
        fc.constantFrom("\n", "\r\n", "\r", "\r\r\n"),
        fc.integer({ min: 1, max: 60 }),
        fc.integer({ min: 1, max: 9 }),
        async (rows, lineEnd, partSize, chunkSize) => {
          const cell = (text) => (/^"|[,\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
          const text = `id,a,b\n${lines(rows.length, (i) => [i, ...rows[i].map(cell)])}`;
          const options = { partSize, header: true, types: { a: "text", b: "text" } };
          const parts = await partsOf(`\ufeff${text.replaceAll("\n", lineEnd)}`, options, chunkSize);
          expect(recordsOf(parts)).toEqual(rows.map(([a, b], id) => ({ id, a: a.trim(), b: b.trim() })));
        },
      ),
      { seed: 1, numRuns: 150 },
    );
  });

  test("equals the whole file under a title, left-out lines, a footer, an index and gzip", async () => {
    const body = lines(9000, (i) => `${i};${i % 7},5;"north\r\nof ${i % 5}";${1 + (i % 28)}.02.2024`);
    const text = `Sales\n\n;price;place;day\n${body}Made by;hand\nand checked\n`;
    const options = { skipFooter: 2, skipLines: [18_002, 18_003] };
    const parts = await partsOf(gzipSync(text), { ...options, ...GZIPPED, partSize: 10_000 });
    expect(parts.length).toBeGreaterThan(25);
    expect(recordsOf(parts)).toEqual(readCsv(text, options).toRecords());
    expect(recordsOf(parts)).toHaveLength(8999);
  });

  test("is cut at the same rows however its bytes arrive", async () => {
    const text = `a,b\n${lines(30_000, (i) => `${i},${i % 9}00`)}`;
    const sizes = async (chunk) =>
      (await partsOf(text, { partSize: 50_000 }, chunk)).map((part) => part.rowCount);
    expect(await sizes(997)).toEqual(await sizes(1 << 20));
  });

  test("gives the file's own line in an error", async () => {
    const text = `a,b\n${lines(500, (i) => (i === 400 ? "1,2,3" : `${i},x`))}`;
    await expect(partsOf(text, { partSize: 100 })).rejects.toThrow("Line 402 ");
    const totals = `place,b\n${lines(500, (i) => `p${i},1`)}Total,500\n`;
    await expect(partsOf(totals, { partSize: 100 })).rejects.toThrow(/Line 502 .* totals/);
    const open = `a,b\n${lines(500, (i) => (i === 400 ? '1,"x' : `${i},x`))}`;
    await expect(partsOf(open, { partSize: 100 })).rejects.toThrow("Line 402 has a quoted cell");
  });

  test("reads later dates in the order that earlier ones proved", async () => {
    const text = `day,n\n02/13/2024,0\n${lines(200, (i) => `03/04/2024,${i}`)}`;
    const parts = await partsOf(text, { partSize: 100 });
    expect(parts.at(-1).column("day")[0]).toEqual(new Date("2024-03-04"));
  });

  test("is refused once a later part shows that an earlier one was misread", async () => {
    const text = `weight\tn\n${lines(200, (i) => `1.250\t${i}`)}${lines(200, (i) => `12,5\t${i}`)}`;
    await expect(partsOf(text, { partSize: 100 })).rejects.toThrow(
      /"weight" is not written in one way.* decimal/,
    );
    expect(recordsOf(await partsOf(text, { partSize: 100, decimal: "," }))[0].weight).toBe(1250);
  });

  test("holds only the needed columns, an unnamed index among them", async () => {
    const needs = (name) => name === "x0" || name === "b";
    expect(recordsOf(await partsOf(",a,b\n0,1,2\n1,3,4\n", { needs }))).toEqual([
      { x0: 0, b: 2 },
      { x0: 1, b: 4 },
    ]);
  });

  test("judges its last row by all the columns, whichever are needed", async () => {
    const needs = (name) => name === "n";
    const body = `group,size,n\n${lines(6, (i) => `${["men", "Total"][i % 2]},7,${i}`)}`;
    expect(recordsOf(await partsOf(body, { needs }))).toHaveLength(6);
    await expect(partsOf(`${body}\nSource: a survey,,\n`, { needs })).rejects.toThrow(/Line 9 .* a note/);
  });

  test("never loses an unnamed column that is empty only at the top", async () => {
    const text = lines(200, (i) => `${i % 7}.5,${i % 3},${i < 150 ? "" : i}`);
    await expect(partsOf(text, { partSize: 100 })).rejects.toThrow(/Line 151 has "150" .* types: { "x2"/);
    const parts = await partsOf(text, { partSize: 100, types: { x2: "number" } });
    expect(recordsOf(parts)).toEqual(readCsv(text).toRecords());
  });

  test("is one empty table if it has only a header", async () => {
    const parts = await partsOf("a,b\n");
    expect(parts.map(({ names, rowCount }) => [names, rowCount])).toEqual([[["a", "b"], 0]]);
  });

  test("is closed when its reader stops early", async () => {
    const stream = streamOf(gzipSync(`a,b\n${lines(100_000, (i) => `${i},${(i * i) % 9973}`)}`), 1000);
    for await (const _ of readParts(stream, { ...GZIPPED, partSize: 1000 })) break;
    await expect.poll(() => stream.destroyed).toBe(true);
  });
});

test("a gzip file that is cut short is an error, not a shorter table", async () => {
  const cut = gzipSync(`a,b\n${lines(5000, (i) => `${i},x`)}`).subarray(0, 3000);
  await expect(readTable(streamOf(cut), GZIPPED)).rejects.toThrow("damaged or cut short");
  await expect(partsOf(cut, GZIPPED)).rejects.toThrow("damaged or cut short");
});

test("gzip under another name is refused with advice", () =>
  expect(readTable(streamOf(gzipSync("a,b\n1,2\n")))).rejects.toThrow("must be unpacked first"));

test("a first column named PAR1 is still CSV", async () => {
  expect((await readTable(streamOf("PAR1,b\n1,2\n"))).names).toEqual(["PAR1", "b"]);
});
