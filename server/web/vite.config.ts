// How the page is bundled, and where `npm run dev` finds a server.

import { defineConfig } from "vite";

export default defineConfig({
  build: {
    target: "es2022",
    // three.js is most of the page, and is needed at once.
    chunkSizeWarningLimit: 1000,
  },
  server: {
    proxy: { "/api": { target: process.env.HIGHBALL_SERVER ?? "http://127.0.0.1:8080", ws: true } },
  },
});
