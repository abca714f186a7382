import { defineConfig } from "vitest/config";
import { viteBundledData } from "./bundled-data.mjs";

/** These share one loaded and warmed-up compiler, so none of them may mock a module. */
const COMPILER = "test/compiler/**/!(overflow).test.js";

export default defineConfig({
  plugins: [viteBundledData],
  test: {
    testTimeout: 120_000,
    projects: [
      { extends: true, test: { name: "compiler", include: [COMPILER], isolate: false } },
      { extends: true, test: { name: "rest", include: ["test/**/*.test.js"], exclude: [COMPILER] } },
    ],
  },
});
