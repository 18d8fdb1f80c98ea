import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const bindings = fileURLToPath(new URL("bindings", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^coppice$/, replacement: `${bindings}/index.ts` },
      { find: /^coppice\/(\w+)$/, replacement: `${bindings}/$1/index.ts` },
    ],
  },
  test: { include: ["test/**/*.test.ts"], exclude: ["test/browser"], isolate: false, testTimeout: 60_000 },
});
