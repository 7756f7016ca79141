import assert from "node:assert/strict";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import { button, field, MARKUP, panel } from "../support/ui.mjs";

const entries = (page) => page.locator(".feed .entry");
const authors = (page) => entries(page).locator("strong").allTextContents();
const dialog = (page) => page.getByRole("dialog");

test("an agent's work is previewed, undone around a person's, and brought back", async (t) => {
  const board = await startBoard(t);
  const page = await openPage(t, board, { query: "?view=activity" });
  await page.getByText("Nothing has happened yet").waitFor();

  await board.create("Fix login", { description: "Good" });
  await board.create("Update docs", { description: "Good" });
  for (const id of ["1", "2"])
    board.cli("edit", id, "--description", "Bad", "--tag", "odd", "--agent", "rogue");
  board.cli("note", "1", "Looked at it");
  await board.edit("2", { description: "Mended" });
  await eventually(() => entries(page).count(), 6);
  const descriptions = async () => [(await board.ticket(1)).description, (await board.ticket(2)).description];

  await button(page, "Activity of: Everyone").click();
  await page.getByRole("menuitemradio", { name: "Agents without a name" }).click();
  await eventually(() => authors(page), ["An agent"]);
  await page.goBack();
  await page.getByRole("link", { name: "rogue" }).first().click();
  await page.reload();
  await eventually(() => authors(page), ["rogue", "rogue"]);

  await button(page, "Undo this agent's work…").click();
  await dialog(page).getByText("Kept the description of DS-002").waitFor();
  await dialog(page).getByText("Edited the description").click();
  assert.equal(await dialog(page).locator("ins").textContent(), "Good");
  assert.deepEqual(await descriptions(), ["Bad", "Mended"]);

  await dialog(page).getByLabel("Since").fill("");
  await dialog(page).getByText("Give a whole date and time").waitFor();
  assert.equal(await button(page, "Undo on 2 tickets").count(), 0);
  await dialog(page).getByLabel("Since").fill("2999-01-01T00:00");
  await dialog(page).getByText("is left to undo").waitFor();
  await button(page, "The beginning").click();
  await button(page, "Undo on 2 tickets").click();
  await page.getByText("Undid the work of rogue on 2 tickets").waitFor();
  assert.deepEqual(await descriptions(), ["Good", "Mended"]);
  assert.deepEqual((await board.ticket(2)).tags, []);

  await button(page, "Undo").click();
  await eventually(descriptions, ["Bad", "Mended"]);
});

test("undoing from an entry keeps what the agent did before it", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login");
  for (const note of ["First", "Second", "Third"]) board.cli("note", "1", note, "--agent", "rogue");
  const page = await openPage(t, board, { query: "?view=activity", timezoneId: "Asia/Kolkata" });

  await button(entries(page).filter({ hasText: "Second" }), "Undo from here…").click();
  await button(page, "Undo on 1 ticket").click();
  await eventually(async () => (await board.ticket(1)).notes.map(({ text }) => text), ["First"]);

  await dialog(page).waitFor({ state: "detached" });
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  assert.equal(await field(panel(page), "Title").inputValue(), "Fix login");
});

test("paging loses nothing, even where a page ends inside a bulk change", async (t) => {
  const board = await startBoard(t);
  const tickets = [];
  for (let number = 1; number <= 40; number += 1) tickets.push((await board.create(`Ticket ${number}`)).id);
  for (const tag of ["one", "two"]) await board.command({ op: "edit", tickets, patch: { addTags: [tag] } });
  const page = await openPage(t, board, { query: "?view=activity" });

  await button(page, "Show 37 more from this change").click();
  await button(page, "Show older activity").click();
  await button(page, "Show 37 more from this change").click();
  await button(page, "Show older activity").click();
  await page.getByText("This is where it begins").waitFor();
  for (const hasText of ["created the ticket", "“one”", "“two”"]) {
    assert.equal(await entries(page).filter({ hasText }).count(), 40);
  }
});

for (const colorScheme of ["light", "dark"]) {
  test(`the ${colorScheme} feed and its preview are accessible, and markup stays text`, async (t) => {
    const board = await startBoard(t);
    await board.create(MARKUP);
    board.cli("note", "1", MARKUP, "--agent", MARKUP);
    board.cli("edit", "1", "--tag", MARKUP, "--description", MARKUP, "--agent", MARKUP);
    await board.edit("1", { description: "Mended" });
    const page = await openPage(t, board, { query: "?view=activity", colorScheme, bypassCSP: true });

    await entries(page).getByRole("link", { name: MARKUP }).first().click();
    await eventually(() => authors(page), [MARKUP, MARKUP]);
    assert.equal(await page.locator("blockquote").textContent(), MARKUP);
    await assertAccessible(page, "the feed");

    await button(page, "Undo this agent's work…").click();
    await dialog(page).getByText(`Removed the tag “${MARKUP}”`).waitFor();
    await assertAccessible(page, "the preview");
    assert.equal(await page.locator("main img").count(), 0);
    assert.equal(await page.evaluate(() => window.ran), undefined);
  });
}

test("the undo dialog opens on a span that reaches the agent's last change", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login");
  board.cli("note", "1", "Bad", "--agent", "rogue");
  const page = await openPage(t, board, { query: "?view=activity" });
  await page.clock.setFixedTime(Date.now() + 3 * 3_600_000);
  await button(page, "Activity of: Everyone").click();
  await page.getByRole("menuitemradio", { name: "rogue" }).click();

  await button(page, "Undo this agent's work…").click();
  await dialog(page).getByRole("button", { name: "A day ago", pressed: true }).waitFor();
  await button(page, "Undo on 1 ticket").waitFor();
});

test("an undo whose effects have changed since its preview is refused, and previewed again", async (t) => {
  const board = await startBoard(t);
  for (const title of ["Fix login", "Update docs"]) await board.create(title);
  board.cli("note", "1", "First", "--agent", "rogue");
  const page = await openPage(t, board, { query: "?view=activity&agent=rogue" });
  await button(page, "Undo this agent's work…").click();

  // The agent writes again while the command is on its way.
  const writeFirst = (route) => {
    board.cli("note", "2", "Second", "--agent", "rogue");
    return route.continue();
  };
  await page.route("**/v1/commands?plan=*", writeFirst, { times: 1 });
  await button(page, "Undo on 1 ticket").click();
  await dialog(page).getByText("nothing was undone").waitFor();
  assert.equal((await board.ticket(1)).notes.length, 1);

  await button(page, "I have read it").click();
  await button(page, "Undo on 2 tickets").click();
  await page.getByText("Undid the work of rogue on 2 tickets").waitFor();
});
