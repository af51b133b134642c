import { defineConfig } from "vite";

export default defineConfig({
  // Relative, for a proxy with a prefix.
  base: "./",
  build: {
    outDir: "../greffier_server/static",
    emptyOutDir: true,
    assetsDir: "",
    // `api/bundle.py` reads it to write the page and the service worker's list of files.
    manifest: "manifest.json",
    license: { fileName: "licences.txt" },
    target: "safari15.4",
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: {
      input: ["src/main.tsx", "src/device/service-worker.ts"],
      // Keeps what `main.tsx` exports.
      preserveEntrySignatures: "allow-extension",
    },
  },
});
