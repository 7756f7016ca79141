import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import { bulkBar, row } from "../support/list.mjs";
import { button, card, field, MARKUP, panel, titlesIn } from "../support/ui.mjs";

const palette = (page) => page.getByRole("dialog", { name: "Command palette" });

async function ask(page, text) {
  await page.keyboard.press("Control+k");
  await palette(page).getByRole("combobox").waitFor();
  await page.keyboard.type(text);
}

/** Enter follows at once, before the server can have answered the search. */
async function run(page, text) {
  await ask(page, text);
  await page.keyboard.press("Enter");
  await palette(page).waitFor({ state: "detached" });
}

async function start(t, options) {
  const board = await startBoard(t);
  await board.create("Fix login", { status: "Planned" });
  await board.create("Cache prices", { status: "Working" });
  const page = await openPage(t, board, options);
  await card(page, "Fix login").waitFor();
  return { board, page };
}

test("the palette acts on the focused ticket, the open one and a selection", async (t) => {
  const { board, page } = await start(t);
  await card(page, "Cache prices").focus();
  await run(page, "prio high");
  await eventually(async () => (await board.ticket(2)).priority, "High");
  await run(page, "undo");
  await eventually(async () => (await board.ticket(2)).priority, "Regular");

  await run(page, "#1");
  await panel(page).getByRole("article", { name: "DS-001" }).waitFor();
  await run(page, "verif");
  await eventually(() => titlesIn(page, "Verification"), ["Fix login"]);
  await run(page, "write a note");
  await page.keyboard.type("Seen on Safari");
  await page.keyboard.press("Control+Enter");
  await eventually(async () => (await board.ticket(1)).notes.at(-1)?.text, "Seen on Safari");
  await run(page, "duplicate");
  await panel(page).getByRole("article", { name: "DS-003" }).waitFor();
  await eventually(() => titlesIn(page, "Thinking"), ["Fix login"]);

  await run(page, "list");
  await row(page, "Cache prices").waitFor();
  await run(page, "select all");
  await bulkBar(page).getByText("3 selected").waitFor();
  await run(page, "closed");
  await eventually(async () => (await board.api("/v1/counts")).statuses.Closed, 3);
});

test("the palette files a ticket, exports, gives help, and sets theme and language", async (t) => {
  const { page } = await start(t, { colorScheme: "light" });
  await run(page, "Ship gift cards");
  assert.equal(await field(page, "Title").inputValue(), "Ship gift cards");
  await page.keyboard.press("Enter");
  await page.getByText("Created DS-003").waitFor();

  const [download] = await Promise.all([page.waitForEvent("download"), run(page, "export")]);
  assert.equal(JSON.parse(readFileSync(await download.path(), "utf8")).issues.length, 3);

  await run(page, "keyboard");
  await button(page.getByRole("dialog", { name: "Keyboard shortcuts" }), "Close").click();
  await field(page, "Search tickets").focus();
  await run(page, "dark");
  await run(page, "中");
  await eventually(
    () => page.locator("html").evaluate((html) => [html.lang, html.dataset.theme]),
    ["zh-CN", "dark"],
  );
});

test("a project is made, entered and given a policy", async (t) => {
  const { board, page } = await start(t);
  await run(page, "new project");
  await field(page, "Name").fill("Warehouse");
  await field(page, "Prefix of ticket ids").fill("DS");
  await page.keyboard.press("Enter");
  await page.getByText("The prefix DS belongs to").waitFor();
  await assertAccessible(page, "the project form");
  await field(page, "Prefix of ticket ids").fill("WH");
  await button(page, "Create project").click();
  await button(page, "Project: Warehouse, WH").waitFor();
  await eventually(() => titlesIn(page, "Planned"), []);

  await run(page, "project settings");
  await page.getByRole("radio", { name: "Strict" }).check();
  await button(page, "Save").click();
  await eventually(
    async () => (await board.api("/v1/session")).projects.map(({ prefix, policy }) => `${prefix} ${policy}`),
    ["DS guarded", "WH strict"],
  );
});

for (const colorScheme of ["light", "dark"]) {
  test(`the palette is accessible and inert in the ${colorScheme} theme`, async (t) => {
    const { board, page } = await start(t, { colorScheme, bypassCSP: true });
    await board.create(MARKUP);
    await card(page, MARKUP).focus();
    await ask(page, "");
    await palette(page)
      .getByRole("group", { name: `DS-003 ${MARKUP}` })
      .waitFor();
    await assertAccessible(page, "the commands");
    await page.keyboard.type("<img");
    await palette(page)
      .getByRole("option", { name: `${MARKUP} DS-003`, selected: true })
      .waitFor();
    await assertAccessible(page, "the matches");
    assert.equal(await palette(page).locator("img").count(), 0);
    await page.keyboard.press("ArrowUp");
    await palette(page).getByRole("option", { name: "New ticket “<img”", selected: true }).waitFor();
    await palette(page).getByRole("option", { name: "DS-003" }).click();
    await panel(page).getByRole("article", { name: "DS-003" }).waitFor();
    assert.equal(await page.evaluate(() => window.ran), undefined);
  });
}

test("the search key goes to a view's own box, or else to the palette", async (t) => {
  const { page } = await start(t);
  await page.keyboard.press("/");
  await field(page, "Search tickets").and(page.locator(":focus")).waitFor();

  await page.getByRole("link", { name: "Inbox" }).click();
  await page.locator(".inbox").waitFor();
  await page.keyboard.press("/");
  await palette(page).getByRole("option", { name: "New ticket" }).waitFor();
  assert.equal(await palette(page).getByRole("option", { name: "Search" }).count(), 0);
});
