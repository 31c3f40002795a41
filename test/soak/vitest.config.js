import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["test/soak/*.test.js"], testTimeout: 1_800_000, hookTimeout: 120_000 },
});
