import { defineConfig } from "vitest/config";
import base from "./vitest.config.js";

// These tests start Redis and worker processes. One file at a time keeps their locks and leases from lapsing.
export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ["test/queue/**/*.test.ts"],
    fileParallelism: false,
    testTimeout: 120_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
