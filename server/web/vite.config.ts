// How the page is bundled, and where `npm run dev` finds a server.

import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

/** Writes a compressed copy beside each file, so that the server compresses nothing while trains run. */
const gzip: Plugin = {
  name: "gzip",
  writeBundle({ dir }, bundle) {
    for (const file of Object.keys(bundle).map((name) => `${dir}/${name}`)) {
      writeFileSync(`${file}.gz`, gzipSync(readFileSync(file), { level: 9 }));
    }
  },
};

export default defineConfig({
  plugins: [gzip],
  build: {
    target: "es2022",
    // three.js is most of the page, and is needed at once.
    chunkSizeWarningLimit: 1000,
  },
  server: {
    proxy: { "/api": { target: process.env.HIGHBALL_SERVER ?? "http://127.0.0.1:8080", ws: true } },
  },
});
