import { mergeConfig } from "vitest/config";
import base from "./vitest.config.js";

export default mergeConfig(base, {
  test: { include: ["test/checked/*.check.ts"], setupFiles: ["test/checked/setup.ts"], testTimeout: 600_000 },
});
