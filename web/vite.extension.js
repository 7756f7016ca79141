import { defineConfig } from "vite";

/** The VS Code extension's own code, which shares this folder's types and bundler. */
export default defineConfig({
  build: {
    ssr: "../hosts/vscode/src/extension.ts",
    // That of VS Code 1.86.
    target: "node18",
    rolldownOptions: { external: ["vscode"], output: { format: "cjs", entryFileNames: "extension.js" } },
  },
});
