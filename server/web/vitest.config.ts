// Unit tests stand beside their modules; `tests/` drives browsers against a real server.

import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      { test: { name: "unit", include: ["src/**/*.test.ts"], setupFiles: ["tests/support/locale.ts"] } },
      {
        test: {
          name: "browser",
          include: ["tests/**/*.test.ts"],
          // One test often waits for a train, and WebGL in software leaves no room for a third.
          maxWorkers: 2,
          // So that a worker keeps its browser from file to file.
          isolate: false,
          sequence: { groupOrder: 1 },
          testTimeout: 180_000,
          hookTimeout: 60_000,
          expect: { poll: { timeout: 60_000, interval: 100 } },
        },
      },
    ],
  },
});
