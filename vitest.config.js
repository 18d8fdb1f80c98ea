import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

const root = fileURLToPath(new URL(".", import.meta.url));

export default defineConfig({
  resolve: {
    alias: [
      { find: /^coppice$/, replacement: `${root}bindings/index.ts` },
      { find: /^coppice\/(\w+)$/, replacement: `${root}addons/$1/index.ts` },
    ],
  },
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/browser", "test/hosts", "test/queue"],
    isolate: false,
    maxWorkers: "100%",
    testTimeout: 60_000,
  },
});
