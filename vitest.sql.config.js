import { defineConfig } from "vitest/config";
import base from "./vitest.config.js";

// The same tests on each engine, one engine at a time.
export default defineConfig({
  test: {
    fileParallelism: false,
    projects: ["duckdb", "postgresql", "sqlite", "spark"].map((dialect) => ({
      resolve: base.resolve,
      test: {
        name: dialect,
        include: ["test/sql/engines/*.check.ts"],
        provide: { dialect },
        testTimeout: 600_000,
        hookTimeout: 1_200_000,
      },
    })),
  },
});
