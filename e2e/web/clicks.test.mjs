import assert from "node:assert/strict";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import { button, card, field, lane, panel, titlesIn } from "../support/ui.mjs";

const PHONE = { viewport: { width: 390, height: 700 }, hasTouch: true, isMobile: true };

async function centreOf(locator) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/**
 * A mouse and a finger whose events carry the times that the test gives them. So the page sees two clicks
 * 200 ms apart, however long the test waits between them for the page to change.
 */
async function pointerOf(page) {
  const devtools = await page.context().newCDPSession(page);
  let timestamp = Date.now() / 1000;
  const mouse = (type, rest) => devtools.send("Input.dispatchMouseEvent", { type, timestamp, ...rest });
  const touch = (type, touchPoints) =>
    devtools.send("Input.dispatchTouchEvent", { type, timestamp, touchPoints });
  return {
    async click(point, { afterMs = 200, clickCount = 1 } = {}) {
      timestamp += afterMs / 1000;
      await mouse("mouseMoved", point);
      await mouse("mousePressed", { ...point, button: "left", clickCount });
      await mouse("mouseReleased", { ...point, button: "left", clickCount });
    },
    async tap(point, { afterMs = 200 } = {}) {
      timestamp += afterMs / 1000;
      await touch("touchStart", [point]);
      await touch("touchEnd", []);
    },
  };
}

/** The commands that the page sends from now on. Reading them first sends a mark, so that none is still to come. */
function watchCommands(page) {
  const commands = [];
  page.on("request", (request) => {
    if (request.url().includes("/v1/commands")) commands.push(request.postDataJSON());
  });
  return async () => {
    await Promise.all([
      page.waitForResponse("**/v1/tags?mark"),
      page.evaluate(() => void fetch("/v1/tags?mark")),
    ]);
    return commands;
  };
}

async function boardWith(t, titles, patch) {
  const board = await startBoard(t);
  for (const title of titles) await board.create(title, patch);
  return board;
}

async function boardWithRequests(t) {
  const board = await boardWith(t, ["One", "Two", "Three"], { status: "Verification" });
  for (const id of ["1", "2", "3"]) board.cli("request", id, "complete", "-m", "Done");
  return board;
}

const tasksOf = async (board) => (await board.ticket(1)).tasks;
const TASKS = { tasks: ["First", "Second", "Third"].map((text) => ({ text })) };

test("a double click on a card's arrow moves one card, and a later click moves the next", async (t) => {
  const board = await boardWith(t, ["One", "Two", "Three"], { status: "Planned" });
  const page = await openPage(t, board);
  const point = await centreOf(button(page, "Move DS-001 to Working"));
  const pointer = await pointerOf(page);
  const sent = watchCommands(page);

  await pointer.click(point);
  await page.getByText("Moved DS-001").waitFor();
  await eventually(() => titlesIn(page, "Planned"), ["Two", "Three"]);
  await pointer.click({ x: point.x + 2, y: point.y });
  // A system may allow a slower double click, and then counts the press itself.
  await pointer.click(point, { afterMs: 800, clickCount: 3 });
  assert.equal((await sent()).length, 1);
  assert.equal(await panel(page).count(), 0);

  await button(page, "Move DS-002 to Working").click();
  await eventually(() => titlesIn(page, "Working"), ["One", "Two"]);
});

test("a double click on a task's X removes one task, and a quick click elsewhere counts", async (t) => {
  const board = await boardWith(t, ["One"], TASKS);
  const page = await openPage(t, board, { query: "?ticket=DS-001" });
  const remove = (text) => panel(page).getByRole("button", { name: new RegExp(`^Remove.*${text}`) });
  const upper = await centreOf(remove("First"));
  const lower = await centreOf(remove("Second"));
  const pointer = await pointerOf(page);

  await pointer.click(upper);
  await remove("First").waitFor({ state: "detached" });
  await pointer.click(upper, { clickCount: 2 });
  await pointer.click(lower, { afterMs: 50 });
  await eventually(async () => (await tasksOf(board)).map(({ text }) => text), ["Second"]);
});

test("a script that clicks one X after another waits for each, and loses no click", async (t) => {
  const board = await boardWith(t, ["One"], TASKS);
  const page = await openPage(t, board, { query: "?ticket=DS-001" });
  for (const { text } of TASKS.tasks) {
    await panel(page)
      .getByRole("button", { name: new RegExp(`^Remove.*${text}`) })
      .click();
  }
  await eventually(() => tasksOf(board), []);
});

for (const [how, options] of [
  ["click", {}],
  ["tap", PHONE],
]) {
  test(`a second ${how} on Approve does not approve the next item`, async (t) => {
    const board = await boardWithRequests(t);
    const page = await openPage(t, board, { query: "?view=inbox&item=DS-001", ...options });
    const approve = page.getByRole("button", { name: /^Approve/ });
    await approve.click({ trial: true });
    const point = await centreOf(approve);
    const pointer = await pointerOf(page);
    const sent = watchCommands(page);

    await pointer[how](point);
    await page.getByText("Approved DS-001").waitFor();
    await page.getByRole("main").getByText("DS-001").first().waitFor({ state: "detached" });
    await eventually(() => approve.isEnabled(), true);
    await pointer[how]({ x: point.x + 3, y: point.y });
    assert.equal((await sent()).length, 1);
  });
}

test("a double click neither goes through a dialog that closes, nor closes one that opens", async (t) => {
  const titles = Array.from({ length: 12 }, (_, index) => `Ticket ${index}`);
  const page = await openPage(t, await boardWith(t, titles), { query: "?view=list" });
  const dialog = page.getByRole("dialog");
  const opener = await centreOf(page.getByRole("banner").getByRole("button", { name: /^New ticket/ }));
  const pointer = await pointerOf(page);

  await pointer.click(opener);
  await dialog.waitFor();
  await pointer.click(opener, { clickCount: 2 });
  await field(dialog, "Title").fill("Filed");

  const create = await centreOf(dialog.getByRole("button", { name: /^Create/ }));
  await pointer.click(create);
  await dialog.waitFor({ state: "detached" });
  assert.ok(await page.evaluate(({ x, y }) => !!document.elementFromPoint(x, y).closest("a"), create));
  await pointer.click(create, { clickCount: 2 });
  assert.equal(new URL(page.url()).searchParams.get("ticket"), null);
});

test("repeated clicks on one control all count, and a double click selects a word", async (t) => {
  const board = await boardWith(t, ["One"], TASKS);
  board.cli("note", "1", "Unmistakable");
  const page = await openPage(t, board, { query: "?ticket=DS-001" });
  const box = await centreOf(panel(page).getByRole("checkbox", { name: "First" }));
  const pointer = await pointerOf(page);

  for (const clickCount of [1, 2, 3]) {
    await pointer.click(box, { clickCount });
    await eventually(async () => (await tasksOf(board))[0].done, clickCount !== 2);
  }

  await panel(page)
    .getByText("Unmistakable")
    .dblclick({ position: { x: 20, y: 8 } });
  assert.equal(await page.evaluate(() => getSelection().toString().trim()), "Unmistakable");
});

test("quick taps on neighbours that have not moved all count", async (t) => {
  const board = await boardWith(t, ["One"], TASKS);
  const page = await openPage(t, board, { query: "?ticket=DS-001", ...PHONE });
  const first = await centreOf(panel(page).getByRole("checkbox", { name: "First" }));
  const second = await centreOf(panel(page).getByRole("checkbox", { name: "Second" }));
  const pointer = await pointerOf(page);

  await pointer.tap({ x: first.x, y: first.y + 4 });
  await pointer.tap({ x: second.x, y: second.y - 4 });
  await eventually(async () => (await tasksOf(board)).map(({ done }) => done), [true, true, false]);
});

test("a key moves the open ticket, even if the cursor was elsewhere or its card is hidden", async (t) => {
  const board = await boardWith(t, ["One", "Two"], { status: "Planned" });
  await board.create("Finished", { status: "Complete" });
  await board.edit("1", { description: "See DS-003" });
  const page = await openPage(t, board);

  await card(page, "One").click();
  await field(panel(page), "Title").waitFor();
  await card(page, "Two").focus();
  await page.keyboard.press("Shift+L");
  await eventually(() => titlesIn(page, "Working"), ["One"]);

  await panel(page).getByRole("link", { name: "DS-003" }).click();
  await eventually(() => field(panel(page), "Title").inputValue(), "Finished");
  await page.keyboard.press("Shift+H");
  await eventually(() => titlesIn(page, "Verification"), ["Finished"]);
  assert.deepEqual(await titlesIn(page, "Planned"), ["Two"]);
});

test("a key brings back a card that is scrolled away, before it moves it", async (t) => {
  const board = await boardWith(
    t,
    Array.from({ length: 14 }, (_, index) => `Draft ${index}.`),
  );
  const page = await openPage(t, board, { viewport: { width: 1440, height: 500 } });
  const scroller = lane(page, "Thinking").locator(".lane-cards");
  await card(page, "Draft 13.").waitFor();
  await page.keyboard.press("j");
  await page.locator(".card.cursor > a:focus").waitFor();
  await scroller.evaluate((element) => element.scrollTo(0, 400));
  const sent = watchCommands(page);

  await page.keyboard.press("Shift+L");
  await eventually(() => scroller.evaluate((element) => element.scrollTop < 40), true);
  assert.deepEqual(await sent(), []);
  await page.keyboard.press("Shift+L");
  await eventually(async () => (await titlesIn(page, "Planned")).length, 1);
});

test("on a phone, a toast covers nothing, moves nothing, and keeps Undo below every button", async (t) => {
  const board = await boardWithRequests(t);
  const page = await openPage(t, board, { query: "?view=inbox&item=DS-001", ...PHONE });
  const approve = page.getByRole("button", { name: /^Approve/ });
  await approve.waitFor();
  const before = await page.getByRole("main").boundingBox();

  await approve.tap();
  const undo = await button(page, "Undo").boundingBox();
  assert.deepEqual(await page.getByRole("main").boundingBox(), before);
  assert.ok(undo.y >= before.y + before.height);

  // A long toast takes its room from the page, and its button stays in the same strip.
  await button(page, "Undo").tap();
  const redo = await button(page, "Redo").boundingBox();
  const main = await page.getByRole("main").boundingBox();
  assert.ok((await page.locator(".toast-bar").boundingBox()).y >= main.y + main.height);
  assert.ok(redo.y >= before.y + before.height);
});
