import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import { button, field, MARKUP, panel } from "../support/ui.mjs";

const link = (relation, target) => ({ links: [{ relation, target }] });

/** Two chains, 3 → 2 → 1 and 5 – 4, and a ticket with no link. */
async function fill(board) {
  await board.create("Release 2.0");
  await board.create("Fix login", { status: "Working", ...link("child-of", "1") });
  await board.create("Rotate keys", link("blocks", "2"));
  await board.create(MARKUP, { status: "Complete" });
  await board.create("Update docs", link("relates-to", "4"));
  await board.create("Order lunch");
}

const canvas = (page) => page.getByRole("listbox", { name: "Linked tickets" });
const nodes = async (page) => (await canvas(page).locator("[role=option]").allTextContents()).sort();
const ids = async (page) => (await nodes(page)).map((text) => Number(text.slice(3, 6)));
const legend = (page, name) => page.getByRole("group", { name: "Legend" }).getByRole("button", { name });
const cursor = (page) =>
  canvas(page).evaluate(
    (list) => document.getElementById(list.getAttribute("aria-activedescendant")).textContent,
  );

async function settled(page) {
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  await page.locator("canvas[aria-busy=false]").waitFor();
}

/** Walks the keyboard's cursor to a ticket, and gives its place on screen. */
async function placeOf(page, id) {
  await page.keyboard.press("j");
  await page.keyboard.press("Home");
  for (const _ of await nodes(page)) {
    if ((await cursor(page)).startsWith(id)) break;
    await page.keyboard.press("j");
  }
  await settled(page);
  assert.equal(await page.locator(".graph-tip .ticket-id").textContent(), id);
  return page.locator(".graph-marker").evaluate((marker) => {
    const { x, y } = marker.getBoundingClientRect();
    return { x: Math.round(x), y: Math.round(y) };
  });
}

async function gap(page, a, b) {
  const [from, to] = [await placeOf(page, a), await placeOf(page, b)];
  return Math.hypot(to.x - from.x, to.y - from.y);
}

async function drag(page, from, by) {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(from.x + by.x, from.y + by.y, { steps: 4 });
  await page.mouse.up();
  return { x: from.x + by.x, y: from.y + by.y };
}

/** The least blue in a node's rim. An amber rim has next to none until it fades towards white. */
const rimOf = (page, { x, y }) =>
  canvas(page).evaluate(
    (element, [x, y]) => {
      const { left, top } = element.getBoundingClientRect();
      const { data } = element.getContext("2d").getImageData(x - left + 10, y - top, 10, 1);
      return Math.min(...data.filter((_, index) => index % 4 === 2 && data[index + 1] === 255));
    },
    [x, y],
  );

const near = (a, b) => assert.ok(Math.hypot(a.x - b.x, a.y - b.y) <= 2, JSON.stringify([a, b]));

test("a search keeps a match's chain, dimmed, and the legend hides links and statuses", async (t) => {
  const board = await startBoard(t);
  const page = await openPage(t, board, { query: "?view=graph" });
  await page.getByText("No tickets are linked yet").waitFor();
  await fill(board);
  await eventually(() => ids(page), [1, 2, 3, 4, 5]);
  const bright = await rimOf(page, await placeOf(page, "DS-002"));

  await field(page, "Search tickets").fill("rotate");
  await eventually(
    () => nodes(page),
    [
      "DS-001 Release 2.0; Thinking; Parent of DS-002; In a match's chain",
      "DS-002 Fix login; Working; Blocked by DS-003; Child of DS-001; In a match's chain",
      "DS-003 Rotate keys; Thinking; Blocks DS-002",
    ],
  );
  await page.keyboard.press("Escape");
  const place = await placeOf(page, "DS-002");
  await canvas(page).blur();
  await settled(page);
  assert.ok((await rimOf(page, place)) > bright + 100);

  await field(page, "Search tickets").fill("lunch");
  await button(page, "Clear the filters").click();
  await legend(page, "Child of").click();
  await eventually(() => ids(page), [2, 3, 4, 5]);
  await legend(page, "Complete").click();
  await page.reload();
  await eventually(() => ids(page), [2, 3]);
  await legend(page, "Blocks").click();
  await button(page, "Show everything").click();
  await eventually(() => ids(page), [1, 2, 3, 4, 5]);
});

test("the pointer drags, pans, zooms and opens, and news moves nothing", async (t) => {
  const board = await startBoard(t);
  await fill(board);
  const page = await openPage(t, board, { query: "?view=graph" });
  await settled(page);

  const dropped = await drag(page, await placeOf(page, "DS-003"), { x: 70, y: 30 });
  near(await placeOf(page, "DS-003"), dropped);
  assert.equal(await panel(page).count(), 0);

  const before = await placeOf(page, "DS-001");
  await board.create("Write the changelog", link("child-of", "1"));
  await eventually(() => ids(page), [1, 2, 3, 4, 5, 7]);
  near(await placeOf(page, "DS-001"), before);

  await drag(page, { x: 20, y: 200 }, { x: 30, y: 0 });
  near(await placeOf(page, "DS-001"), { x: before.x + 30, y: before.y });

  const wide = await gap(page, "DS-001", "DS-002");
  await page.mouse.wheel(0, 500);
  await eventually(async () => (await gap(page, "DS-001", "DS-002")) < 0.6 * wide, true);
  await button(page, "Fit to the window").click();
  const fitted = await gap(page, "DS-001", "DS-002");
  assert.ok(fitted > 0.6 * wide);

  await button(page, "Forces").click();
  await page.getByRole("slider", { name: "Link distance" }).fill("40");
  await page.getByRole("slider", { name: "Repulsion" }).fill("0");
  await page.keyboard.press("Escape");
  assert.ok((await gap(page, "DS-004", "DS-005")) < 0.8 * fitted);

  const { x, y } = await placeOf(page, "DS-005");
  await page.mouse.click(x, y);
  assert.equal(await field(panel(page), "Title").inputValue(), "Update docs");
});

test("the keyboard reaches, moves and opens a ticket", async (t) => {
  const board = await startBoard(t);
  await fill(board);
  const page = await openPage(t, board, { query: "?view=graph" });
  await settled(page);

  const before = await placeOf(page, "DS-003");
  await page.keyboard.press("Shift+ArrowRight");
  near(await placeOf(page, "DS-003"), { x: before.x + 24, y: before.y });

  await page.keyboard.press("Enter");
  assert.equal(await field(panel(page), "Title").inputValue(), "Rotate keys");
  await page.keyboard.press("Escape");
  await page.locator("canvas:focus").waitFor();

  const places = [];
  for (const number of [1, 2, 3, 4, 5])
    places.push({ id: `DS-00${number}`, ...(await placeOf(page, `DS-00${number}`)) });
  for (const _ of places) await page.keyboard.press("ArrowUp");
  assert.ok((await cursor(page)).startsWith(places.sort((a, b) => a.y - b.y)[0].id));
});

test("a graph that was cut short says so", async (t) => {
  const board = await startBoard(t);
  const issues = Array.from({ length: 1502 }, (_, index) => ({
    id: `DS-${index + 101}`,
    title: index === 0 ? "Needle" : "Straw",
    createdAt: "2025-01-01T00:00:00Z",
    links: index % 2 ? [{ kind: "blocks", targetId: `DS-${index + 100}` }] : [],
  }));
  const file = join(board.workspace, "issues.json");
  writeFileSync(file, JSON.stringify({ issues }));
  board.cli("import", file);

  const page = await openPage(t, board, { query: "?view=graph" });
  const notice = page.getByText("more linked tickets than one graph holds");
  await notice.waitFor();
  await field(page, "Search tickets").fill("needle");
  await eventually(() => ids(page), [101, 102]);
  assert.equal(await notice.count(), 0);
});

for (const colorScheme of ["light", "dark"]) {
  test(`the ${colorScheme} graph is accessible, and markup in a title stays text`, async (t) => {
    const board = await startBoard(t);
    await fill(board);
    const page = await openPage(t, board, { query: "?view=graph&hide=blocks", colorScheme, bypassCSP: true });
    await button(page, "Forces").click();
    await placeOf(page, "DS-004");

    assert.equal(await page.locator(".graph-tip strong").textContent(), MARKUP);
    assert.equal(await page.locator("main img").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
    await assertAccessible(page, "the graph");
  });
}

test("three tickets that are all linked make a triangle, not a line", async (t) => {
  const board = await startBoard(t);
  await board.create("Release 2.0");
  await board.create("Fix login", link("child-of", "1"));
  await board.create("Rotate keys", {
    links: [...link("child-of", "1").links, ...link("blocks", "2").links],
  });
  const page = await openPage(t, board, { query: "?view=graph" });
  await eventually(() => ids(page), [1, 2, 3]);
  await settled(page);

  const sides = [];
  for (const [a, b] of ["12", "23", "31"]) sides.push(await gap(page, `DS-00${a}`, `DS-00${b}`));
  assert.ok(Math.max(...sides) < 1.5 * Math.min(...sides), sides.join());
});
