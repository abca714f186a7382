import { defineConfig } from "vitest/config";
import { viteBundledData } from "./bundled-data.mjs";

export default defineConfig({
  plugins: [viteBundledData],
  test: { include: ["test/**/*.test.js"], testTimeout: 120_000 },
});
