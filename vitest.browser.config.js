import { defineConfig } from "vitest/config";
import base from "./vitest.config.js";

// These tests run in Node and drive a browser. One file at a time keeps its pages responsive on a small machine.
export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ["test/browser/**/*.test.ts"],
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
