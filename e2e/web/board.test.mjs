import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import { button, card, dragOver, dragTo, field, lane, PIXEL, titlesIn } from "../support/ui.mjs";

const stored = async (board, status) =>
  (await board.api(`/v1/tickets?status=${status}&sort=board`)).tickets.map(({ title }) => title);

async function assertLane(page, board, status, titles) {
  await eventually(() => stored(board, status), titles);
  await eventually(() => titlesIn(page, status), titles);
}

test("cards are reordered and moved by dragging and by keyboard, and undone", async (t) => {
  const board = await startBoard(t);
  for (const title of ["One", "Two", "Three"])
    await board.create(title, { status: "Planned", place: "bottom" });
  const page = await openPage(t, board);

  await dragTo(page, card(page, "Three"), card(page, "One"));
  await assertLane(page, board, "Planned", ["Three", "One", "Two"]);

  await card(page, "Three").focus();
  await page.keyboard.press("j");
  await page.keyboard.press("Shift+J");
  await assertLane(page, board, "Planned", ["Three", "Two", "One"]);
  await page.keyboard.press("Shift+L");
  await assertLane(page, board, "Working", ["One"]);
  await card(lane(page, "Working"), "One").and(page.locator(":focus")).waitFor();

  await page.keyboard.press("Control+z");
  await assertLane(page, board, "Working", []);
  await assertLane(page, board, "Planned", ["Three", "Two", "One"]);
});

test("a full lane says so before the drop, and the refused card goes back", async (t) => {
  const board = await startBoard(t, { "dostuff.activeLaneCap": 1 });
  await board.create("Busy", { status: "Working" });
  await board.create("Waiting", { status: "Planned" });
  const page = await openPage(t, board);

  await dragOver(page, card(page, "Waiting"), lane(page, "Working"));
  await lane(page, "Working").getByText("Working is full (1 of 1)").waitFor();
  await page.mouse.up();

  await page.getByRole("alert").getByText("Working is full").waitFor();
  await assertLane(page, board, "Planned", ["Waiting"]);
  await assertLane(page, board, "Working", ["Busy"]);
});

test("Shift+Click promotes a draft, and the move shows before the server answers", async (t) => {
  const board = await startBoard(t);
  await board.create("Idea");
  const page = await openPage(t, board);
  const held = [];
  await page.route("**/v1/commands", (route) => held.push(route));
  await lane(page, "Planned").getByText("Drag a draft here").waitFor();

  await card(page, "Idea").click({ modifiers: ["Shift"] });
  await eventually(() => titlesIn(page, "Planned"), ["Idea"]);
  await eventually(() => held.length, 1);
  assert.deepEqual(await stored(board, "Planned"), []);
  await held[0].continue();
  await assertLane(page, board, "Planned", ["Idea"]);
});

test("a long lane draws only what is near the screen, and scrolls to its end", async (t) => {
  const board = await startBoard(t);
  for (let number = 1; number <= 300; number++) await board.create(`Idea ${number}`, { place: "bottom" });
  const page = await openPage(t, board);
  await eventually(async () => (await titlesIn(page, "Thinking"))[0], "Idea 1");

  await eventually(async () => {
    await lane(page, "Thinking")
      .locator(".lane-cards")
      .evaluate((list) => list.scrollTo(0, list.scrollHeight));
    return (await titlesIn(page, "Thinking")).at(-1);
  }, "Idea 300");
  assert.ok((await titlesIn(page, "Thinking")).length < 40);

  await field(page, "Search tickets").fill("Idea");
  await eventually(async () => (await titlesIn(page, "Thinking"))[0], "Idea 1");
});

test("search, filters and the project live in the address", async (t) => {
  const board = await startBoard(t);
  await board.create("Login crashes", { type: "Bug" });
  await board.create("Login with a passkey", { type: "Feature" });
  await board.create("Cart crashes", { type: "Bug" });
  const page = await openPage(t, board);

  await field(page, "Search tickets").fill("login");
  await button(page, "Filter").click();
  await page.getByRole("menuitemcheckbox", { name: "Bug" }).click();
  await page.reload();
  await eventually(() => titlesIn(page, "Thinking"), ["Login crashes"]);
  await button(page, "Clear").click();

  const switcher = page.getByRole("button", { name: /^Project:/ });
  assert.equal(await switcher.count(), 0);
  await board.command({ op: "createProject", name: "Website", prefix: "WEB" });
  await board.create("New footer", { project: "WEB" });
  await switcher.click();
  await page.getByRole("menuitemradio", { name: "Website" }).click();
  await page.reload();
  await eventually(() => titlesIn(page, "Thinking"), ["New footer"]);
});

test("the keyboard opens a card, walks on with the panel open, and comes back to the card", async (t) => {
  const board = await startBoard(t);
  for (const title of ["One", "Two"]) await board.create(title, { status: "Planned", place: "bottom" });
  const page = await openPage(t, board);
  const focused = (title) => card(page, title).and(page.locator(":focus")).waitFor();
  await card(page, "One").waitFor();

  await page.keyboard.press("j");
  await focused("One");
  await page.keyboard.press("Enter");
  await page.getByRole("article", { name: "DS-001" }).waitFor();
  await page.keyboard.press("j");
  await page.getByRole("article", { name: "DS-002" }).waitFor();
  await page.keyboard.press("Escape");
  await focused("Two");

  await page.keyboard.press("s");
  await page.getByRole("menuitemradio", { name: "Planned" }).and(page.locator(":focus")).waitFor();
  await page.keyboard.press("v");
  await page.keyboard.press("Enter");
  await assertLane(page, board, "Verification", ["Two"]);
  await focused("Two");
});

test("a drag ends well when its card is trashed on the way", async (t) => {
  const board = await startBoard(t);
  await board.create("Doomed");
  const page = await openPage(t, board);

  await dragOver(page, card(page, "Doomed"), lane(page, "Working"));
  await board.command({ op: "trash", tickets: ["1"] });
  await card(page, "Doomed").waitFor({ state: "detached" });
  await page.mouse.up();

  await page.getByRole("alert").getByText("DS-001 is in the trash").waitFor();
  await assertLane(page, board, "Working", []);
});

test("a card shows its age and its first picture, and is dragged by the picture too", async (t) => {
  const board = await startBoard(t);
  await board.create("Logo is blurred");
  writeFileSync(join(board.workspace, "logo.svg"), '<svg xmlns="http://www.w3.org/2000/svg"/>');
  writeFileSync(join(board.workspace, "shot.png"), PIXEL);
  board.cli("attach", "1", "logo.svg", "shot.png");
  const page = await openPage(t, board);

  const cover = card(page, "Logo is blurred").locator("img");
  await eventually(() => cover.evaluate((image) => image.naturalWidth), 1);
  assert.equal(
    await card(page, "Logo is blurred").locator("time").getAttribute("datetime"),
    (await board.ticket(1)).createdAt,
  );

  await dragTo(page, cover, lane(page, "Planned"));
  await assertLane(page, board, "Planned", ["Logo is blurred"]);
});

test("the Blocked filter lives in the address, and follows tickets as they are freed", async (t) => {
  const board = await startBoard(t);
  await board.create("Stuck", { status: "Planned", blockedReason: "No test account" });
  await board.create("Free", { status: "Planned" });
  const page = await openPage(t, board);

  await button(page, "Filter").click();
  await page.getByRole("menuitemcheckbox", { name: "Blocked" }).click();
  await page.reload();
  await eventually(() => titlesIn(page, "Planned"), ["Stuck"]);

  await board.edit("1", { blocked: false });
  await lane(page, "Planned").getByText("No matches").waitFor();
  await button(page, "Remove Blocked").click();
  await eventually(async () => (await titlesIn(page, "Planned")).toSorted(), ["Free", "Stuck"]);
});

test("a card's arrows step it between lanes", async (t) => {
  const board = await startBoard(t);
  await board.create("Idea");
  const page = await openPage(t, board);

  for (const status of ["Planned", "Working", "Planned"]) {
    await button(page, `Move DS-001 to ${status}`).click();
    await assertLane(page, board, status, ["Idea"]);
  }
});

test("a verdict opens the lane's next ticket, and the last one stays open", async (t) => {
  const board = await startBoard(t);
  for (const title of ["One", "Two"]) {
    const { id } = await board.create(title, { status: "Verification", place: "bottom" });
    board.cli("request", id, "complete");
  }
  const page = await openPage(t, board);

  await card(page, "One").click();
  for (const name of ["DS-001", "DS-002"]) {
    await page.getByRole("article", { name }).getByRole("button", { name: "Approve" }).click();
  }
  await assertLane(page, board, "Verification", []);
  assert.equal(new URL(page.url()).searchParams.get("ticket"), "DS-002");
});
