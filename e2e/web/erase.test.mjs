/** A person erases a text or a file from the board, and no page keeps it. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { startClones, sync } from "../support/clones.mjs";
import { eventually } from "../support/eventually.mjs";
import { PASSWORD, placesHolding, selectText } from "../support/secrets.mjs";
import { button, card, field, panel, pickFiles, section } from "../support/ui.mjs";

const dialog = (page) => page.getByRole("dialog", { name: /^Erase/ });
const offer = (page) => button(page, "Erase this text…");
const counts = (page) => dialog(page).locator("dt").allTextContents();
const textBox = (page) => field(dialog(page), "Text to erase");
const textFile = (name, text) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });
const attach = (page, file) => pickFiles(page, button(panel(page), "Drop, paste or choose files"), file);

async function confirm(page) {
  await button(dialog(page), "Erase for good").click();
  await page.getByRole("heading", { name: "Erased" }).waitFor();
}

test("a selection in rendered text is previewed, erased, and kept by no page", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login", { description: `Log in with ${PASSWORD} today` });
  await board.create("Add search", { note: `Try ${PASSWORD.toUpperCase()}` });
  const page = await openPage(t, board, { query: "?ticket=DS-002" });
  await attach(page, textFile("ci.log", `password=${PASSWORD}`));
  await panel(page).locator(".attachment").waitFor();
  await page.keyboard.press("Escape");
  await card(page, "Fix login").click();
  await field(panel(page), "Note").fill(`Unsent: ${PASSWORD}`);

  const other = await page.context().newPage();
  await other.goto(`${board.url}/?${new URLSearchParams({ ticket: "DS-002", q: PASSWORD })}`);
  await field(panel(other), "Note").fill(`Also unsent: ${PASSWORD}`);
  await panel(other).getByRole("combobox", { name: "Add a tag" }).fill(PASSWORD);
  assert.deepEqual(await placesHolding(other, PASSWORD), ["markup", "inputs", "address", "localStorage"]);

  await page.bringToFront();
  await page.locator(":focus").blur();
  await selectText(section(page, "Description"), PASSWORD);
  await offer(page).click();
  assert.equal(await textBox(page).inputValue(), PASSWORD);
  await eventually(async () => (await counts(page)).slice(1), ["2 tickets", "1 attachment"]);
  for (const words of [
    "ci.log",
    "cannot be undone",
    "has not been pushed",
    "DoStuff’s ref",
    "replace it now",
  ])
    await dialog(page).getByText(words).waitFor();
  await assertAccessible(page, "the erase dialog");
  await confirm(page);

  await eventually(() => placesHolding(page, PASSWORD), []);
  await eventually(() => placesHolding(other, PASSWORD), []);
  assert.equal(await field(panel(other), "Note").inputValue(), "Also unsent: [redacted]");
  assert.equal((await board.ticket(1)).description, "Log in with [redacted] today");
  assert.deepEqual((await board.ticket(2)).attachments, []);

  // The ticket that was open earlier must not show from the cache, even for a moment.
  await button(dialog(page), "Close").click();
  await page.route("**/v1/tickets/**", () => {});
  await card(page, "Add search").click();
  assert.deepEqual(await placesHolding(page, PASSWORD), []);
});

test("an unsaved edit loses the text, keeps the rest, and can still be saved", async (t) => {
  const board = await startBoard(t, { "dostuff.autoSave": false });
  await board.create("Fix login", { description: `Use ${PASSWORD}` });
  const page = await openPage(t, board, { query: "?ticket=DS-001" });
  await section(page, "Description").getByText("Use").click();
  await page.keyboard.type(" on staging");

  await selectText(field(panel(page), "Description"), PASSWORD);
  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: "Erase this text…", selected: true }).waitFor();
  await page.keyboard.press("Enter");
  await confirm(page);
  await page.keyboard.press("Escape");

  assert.deepEqual(await placesHolding(page, PASSWORD), []);
  await button(section(page, "Description"), "Save").click();
  await eventually(async () => (await board.ticket(1)).description, "Use [redacted] on staging");
});

test("the text can be corrected, and a changed board brings new counts", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login", { description: "The key is ab**cd**efgh-1234" });
  const page = await openPage(t, board, { query: "?ticket=DS-001" });
  await section(page, "Description").getByText("The key is").selectText();
  await offer(page).click();
  await dialog(page).getByText("Nothing on this board holds that text").waitFor();
  await textBox(page).fill("1234");
  await dialog(page).getByText("under 8 characters").waitFor();
  assert.ok(await button(page, "Erase for good").isDisabled());

  await textBox(page).fill("ab**cd**efgh-1234");
  await eventually(() => counts(page), ["1 place", "1 ticket"]);
  await board.create("Rotate ab**cd**efgh-1234");
  await button(page, "Erase for good").click();
  await dialog(page).getByText("nothing was erased").waitFor();
  assert.deepEqual(await counts(page), ["2 places", "2 tickets"]);
  assert.equal((await board.ticket(2)).title, "Rotate ab**cd**efgh-1234");
  await confirm(page);
  assert.equal((await board.ticket(2)).title, "Rotate [redacted]");
});

test("the offer follows a selection in a title or a review, and only for a person", async (t) => {
  const board = await startBoard(t);
  await board.create(`Rotate ${PASSWORD}`);
  board.cli("propose", "1", "--title", "Rotate the key", "--reason", "It names hunter2-staging");
  const page = await openPage(t, board, { query: "?ticket=DS-001" });
  const title = field(panel(page), "Title");
  await selectText(title, PASSWORD);
  await offer(page).waitFor();
  assert.ok(await title.evaluate((input) => input === document.activeElement));
  await page.keyboard.press("End");
  await offer(page).waitFor({ state: "detached" });
  await selectText(title, PASSWORD);
  await offer(page).click();
  assert.equal(await textBox(page).inputValue(), PASSWORD);

  await page.goto(`${board.url}/?view=inbox`);
  await selectText(page.getByRole("article").getByText("It names"), "hunter2-staging");
  await offer(page).waitFor();
  await page.getByRole("link", { name: "Board" }).evaluate((link) => link.click());
  await offer(page).waitFor({ state: "detached" });

  const visitor = await openPage(t, board, { query: "?ticket=DS-001", signIn: false });
  await selectText(field(panel(visitor), "Title"), PASSWORD);
  await visitor.keyboard.press("Control+k");
  await visitor.getByRole("option", { name: "Copy link" }).waitFor();
  assert.equal(await visitor.getByText(/^Erase/).count(), 0);
});

test("an attachment is erased from beside its removal", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login");
  const page = await openPage(t, board, { query: "?ticket=DS-001" });
  await attach(page, textFile("dump.sql", "customers"));
  await button(panel(page), "Erase dump.sql from the board and its history").click();
  await dialog(page).getByText("dump.sql (deleted whole)").waitFor();
  assert.equal(await page.locator(":focus").innerText(), "Cancel");
  await confirm(page);
  assert.equal(await panel(page).locator(".attachment").count(), 0);
  assert.deepEqual((await board.ticket(1)).attachments, []);

  await button(page.getByRole("dialog", { name: "Erased" }), "Close")
    .last()
    .click();
  await page.keyboard.press("Control+z");
  await page.getByText("Nothing to undo").waitFor();
});

test("a key goes from an unsent note however it is indented, and typing it again is no conflict", async (t) => {
  const line = "Zq7Lm2Vk9Rt4".repeat(4);
  const key = `first line\n${line}\nlast line`;
  const board = await startBoard(t);
  await board.create("Fix login");
  await board.create("Leak", { description: key });
  const page = await openPage(t, board, { query: "?ticket=DS-001" });
  await field(panel(page), "Note").fill(key.replaceAll("\n", "\n    "));
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Type a command" }).fill("Erase a secret");
  await page.getByRole("option", { name: "Erase a secret…" }).click();
  await textBox(page).fill(key);
  await confirm(page);
  await page.keyboard.press("Escape");
  await eventually(() => placesHolding(page, line), []);

  const description = field(panel(page), "Description");
  await description.fill(`Use ${line} here`);
  await eventually(() => description.inputValue(), "Use [redacted] here");
  await description.press("End");
  await page.keyboard.type(" too");
  await eventually(async () => (await board.ticket(1)).description, "Use [redacted] here too");
});

test("an erasure of pushed text waits in the sync panel, and the other clone's page tells of it", async (t) => {
  const { ada, bob } = await startClones(t);
  await ada.create(`Rotate ${PASSWORD}`);
  await sync(ada, bob);
  const page = await openPage(t, ada);
  const bobsPage = await openPage(t, bob, { query: "?ticket=DS-001" });

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox", { name: "Type a command" }).fill(PASSWORD);
  await page.getByRole("option", { name: "DS-001" }).waitFor();
  await page.getByRole("option", { name: "Erase this text…" }).click();
  await dialog(page).getByText("It has been pushed").waitFor();
  await confirm(page);
  await button(dialog(page), "Close").click();
  await button(page, "Sync: Erasure not pushed").click();
  await page.getByText("the remote may still hold").waitFor();
  await button(page, "Sync now").click();
  await button(page, "Sync: Synced").waitFor();

  await bob.api("/v1/sync", {});
  await bobsPage.getByText("A redaction in another clone has erased").waitFor();
  await eventually(() => placesHolding(bobsPage, PASSWORD), []);
});
