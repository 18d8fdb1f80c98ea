import { defineConfig } from "vitest/config";
import base from "./vitest.config.js";

// These tests run the packed package on other runtimes, which the setup installs.
export default defineConfig({
  resolve: base.resolve,
  test: {
    include: ["test/hosts/*.test.ts"],
    globalSetup: "test/hosts/setup.ts",
    fileParallelism: false,
    testTimeout: 300_000,
  },
});
