/**
 * Measures the sidebar in a real VS Code, and prints the medians as one JSON object.
 *
 * Usage: DOSTUFF_CODE_SERVER=… DOSTUFF_DIST=… node e2e/bench/vscode.mjs FOLDER
 */

import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Editor } from "../support/editor.mjs";
import { median } from "./stopwatch.mjs";

const ROUNDS = 5;
/** Lets a new window finish starting. */
const REST_MS = 4000;

/** Runs in each new frame. It polls, because the editor rewrites the document under an observer. */
function watchForRow() {
  const timer = setInterval(() => {
    if (!document.querySelector(".row-title")) return;
    clearInterval(timer);
    requestAnimationFrame(() =>
      setTimeout(() => Object.assign(globalThis, { shownAt: performance.timeOrigin + performance.now() })),
    );
  }, 5);
}

const editor = new Editor();
try {
  await editor.start();
  const [fromClick, fromPage] = [[], []];
  for (let round = 0; round < ROUNDS; round += 1) {
    const window = await editor.open(resolve(process.argv[2]));
    await window.page.context().addInitScript(watchForRow);
    await sleep(REST_MS);
    await window.page.evaluate(() => {
      const note = ({ timeStamp }) =>
        Object.assign(globalThis, { clickedAt: performance.timeOrigin + timeStamp });
      addEventListener("pointerdown", note, true);
    });
    await window.page.locator(".activitybar").getByRole("tab", { name: "DoStuff" }).click();
    await sleep(REST_MS);
    const [shownAt, loadedAt] = await (await window.frame()).evaluate(() => [
      globalThis.shownAt,
      performance.timeOrigin,
    ]);
    fromClick.push(shownAt - (await window.page.evaluate(() => clickedAt)));
    fromPage.push(shownAt - loadedAt);
    await window.close();
  }
  console.log(JSON.stringify({ fromClickMs: median(fromClick), fromPageMs: median(fromPage) }));
} finally {
  await editor.stop();
}
