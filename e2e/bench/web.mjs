/**
 * Measures the web board in Chromium, and prints the medians as one JSON object.
 *
 * Usage: DOSTUFF_BIN=path/to/dostuff node e2e/bench/web.mjs FOLDER
 * FOLDER is a repository that holds the benchmark's sample board. One ticket's tags are changed and put back.
 *
 * Every time is read in the page, once the frame that shows the result has been drawn.
 */

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { Board } from "../support/board.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { installStopwatch, median } from "./stopwatch.mjs";

/** @typedef {import("playwright-core").Page} Page */

const ROUNDS = 9;
/** Lets one round's work end before the next is timed. */
const REST_MS = 300;
/** The sample has the first in five tickets and the second in one of ten. */
const WORDS = ["zeppelin", "timeout"];
const LEAST_NODES = 500;
const DRAG_FRAMES = 120;

/** @param {(round: number) => Promise<number>} measure */
async function medianOf(measure) {
  const times = [];
  for (let round = 0; round < ROUNDS; round += 1) {
    await sleep(REST_MS);
    times.push(await measure(round));
  }
  return median(times);
}

/**
 * From the start of a navigation, with an empty HTTP cache, in a browser that has signed in before.
 * @param {Page} page
 * @param {Board} board
 */
async function firstLoad(page, board) {
  const devtools = await page.context().newCDPSession(page);
  const firstCardMs = await medianOf(async () => {
    await page.goto("about:blank");
    await devtools.send("Network.clearBrowserCache");
    await page.goto(board.url, { waitUntil: "commit" });
    return page.evaluate(async () => (await firstShown) - performance.timeOrigin);
  });

  const scripts = await page.evaluate(async () => {
    const shownAt = (await firstShown) - performance.timeOrigin;
    const loaded = performance.getEntriesByType("resource");
    return loaded
      .filter(({ name, startTime }) => name.endsWith(".js") && startTime < shownAt)
      .map(({ name }) => name);
  });
  assert.ok(scripts.length > 0, "the page loaded no script");
  let firstLoadGzipBytes = 0;
  for (const url of scripts) firstLoadGzipBytes += gzipSync(await (await fetch(url)).arrayBuffer()).length;
  return { firstCardMs, firstLoadGzipBytes };
}

/**
 * From just before the command line starts, so its own run is included.
 * @param {Page} page
 * @param {Board} board
 */
async function liveUpdate(page, board) {
  const guid = await page.locator("[data-guid]").first().getAttribute("data-guid");
  const { id, tags } = await board.ticket(guid);
  const time = await medianOf(async (round) => {
    const tag = `round-${round}`;
    await page.evaluate(
      ([guid, tag]) => {
        window.shown = drawnWhen(() =>
          document.querySelector(`[data-guid="${guid}"]`)?.innerHTML.includes(tag),
        );
      },
      [guid, tag],
    );
    const start = await page.evaluate(() => performance.timeOrigin + performance.now());
    board.cli("edit", id, "--tag", tag, "--untag", `round-${round - 1}`);
    return (await page.evaluate(() => shown)) - start;
  });
  await board.edit(id, { tags });
  return time;
}

/**
 * From the key that completes a search until every open lane shows its results.
 * @param {Page} page
 * @param {Board} board
 */
async function search(page, board) {
  const box = page.getByRole("textbox", { name: "Search tickets" });
  return medianOf(async (round) => {
    // With a stray ending nothing matches, so the measured key is what brings the results.
    const word = WORDS[round % WORDS.length];
    const firsts = [];
    for (const status of ["Thinking", "Planned", "Working", "Verification"]) {
      const { tickets } = await board.api(`/v1/tickets?q=${word}&status=${status}&sort=board&limit=1`);
      firsts.push(...tickets.map(({ guid }) => guid));
    }
    assert.ok(firsts.length > 0, `no open ticket mentions "${word}"; is this the sample board?`);
    await box.fill(`${word}x${round}`);
    await page.locator(".card").first().waitFor({ state: "detached" });
    await box.evaluate((input, from) => input.setSelectionRange(from, input.value.length), word.length);
    await sleep(REST_MS);

    await page.evaluate((guids) => {
      const pressed = new Promise((done) => addEventListener("keydown", done, { once: true, capture: true }));
      const shown = drawnWhen(() => guids.every((guid) => document.querySelector(`[data-guid="${guid}"]`)));
      window.took = Promise.all([pressed, shown]).then(
        ([key, at]) => at - performance.timeOrigin - key.timeStamp,
      );
    }, firsts);
    await page.keyboard.press("Backspace");
    return page.evaluate(() => took);
  });
}

/**
 * The time from frame to frame while a node is dragged in circles, with the whole graph in sight.
 * @param {Page} page
 * @param {Board} board
 */
async function dragInGraph(page, board) {
  await page.goto(`${board.url}/?view=graph`);
  const canvas = page.locator("canvas[aria-busy=false]");
  const graphNodes = await canvas.waitFor().then(() => canvas.locator("[role=option]").count());
  assert.ok(graphNodes >= LEAST_NODES, `the graph has only ${graphNodes} nodes`);

  await page.keyboard.press("j");
  await page.locator(".graph-marker:not([hidden])").waitFor({ state: "attached" });
  const where = () =>
    page.locator(".graph-marker").evaluate((marker) => marker.getBoundingClientRect().toJSON());
  const from = await where();
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  // Moves sent from outside would arrive more slowly than frames, and leave some with nothing to draw.
  const frames = await page.evaluate(
    async ([{ x, y }, count]) => {
      const times = [];
      for (let frame = 0; frame <= count; frame += 1) {
        const [clientX, clientY] = [x + 150 * Math.cos(frame / 10), y + 150 * Math.sin(frame / 10)];
        dispatchEvent(new MouseEvent("mousemove", { view: window, buttons: 1, clientX, clientY }));
        times.push(await new Promise(requestAnimationFrame));
      }
      return times.slice(1).map((time, index) => time - times[index]);
    },
    [from, DRAG_FRAMES],
  );
  const to = await where();
  await page.mouse.up();
  assert.ok(Math.hypot(to.x - from.x, to.y - from.y) > 100, "the node did not follow the pointer");
  return { graphFrameMs: median(frames) };
}

const [folder] = process.argv.slice(2);
assert.ok(folder, "usage: node e2e/bench/web.mjs FOLDER");
const browser = await launchBrowser();
const home = mkdtempSync(join(tmpdir(), "dostuff-bench-"));
const board = new Board(home, resolve(folder));
try {
  await board.start();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, locale: "en-US" });
  page.setDefaultTimeout(120_000);
  await page.addInitScript(installStopwatch, ".card");
  await page.goto(`${board.url}/#code=${await board.signInCode()}`);
  await page.locator(".card").first().waitFor();

  const load = await firstLoad(page, board);
  // The other views' code arrives in the first seconds, and is no part of what follows.
  await sleep(2000);
  const liveUpdateMs = await liveUpdate(page, board);
  const searchMs = await search(page, board);
  console.log(JSON.stringify({ ...load, liveUpdateMs, searchMs, ...(await dragInGraph(page, board)) }));
} finally {
  await browser.close();
  await board.stop();
  rmSync(home, { recursive: true, force: true });
}
