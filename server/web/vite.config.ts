import { defineConfig } from "vite";

export default defineConfig({
  // Relative, for a proxy with a prefix.
  base: "./",
  build: {
    outDir: "../greffier_server/static",
    emptyOutDir: true,
    assetsDir: "",
    manifest: "manifest.json",
    target: "safari15.4",
    modulePreload: { polyfill: false },
    reportCompressedSize: false,
    rolldownOptions: { input: "src/main.tsx", preserveEntrySignatures: "allow-extension" },
  },
});
