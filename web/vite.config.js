import { defineConfig } from "vite";

export default defineConfig({
  // Relative, so that a host can serve the bundle from any path.
  base: "./",
  build: {
    // The first versions with light-dark() and popovers; older targets would rewrite the theme tokens.
    target: ["chrome123", "firefox125", "safari17.5"],
    // The Content-Security-Policy admits fonts only as files.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
});
