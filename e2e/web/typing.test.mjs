import assert from "node:assert/strict";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import { button, card, compose, field, lane, PIXEL, panel, pickFiles, section } from "../support/ui.mjs";

/** Drops the page's long timers, so that no pause in a slow run can autosave. */
async function freezeAutosave(page) {
  await page.evaluate(() => {
    const schedule = window.setTimeout;
    window.setTimeout = (action, delay, ...rest) => (delay > 1000 ? 0 : schedule(action, delay, ...rest));
  });
}

async function startDescribing(t, settings) {
  const board = await startBoard(t, settings);
  await board.create("Fix login", { description: "It fails" });
  const page = await openPage(t, board, { query: "?ticket=DS-001" });
  await section(page, "Description").getByText("It fails").click();
  const input = field(panel(page), "Description");
  await input.and(page.locator(":focus")).waitFor();
  return { board, page, input, stored: async () => (await board.ticket(1)).description };
}

test("an agent's changes arrive while a person types, and disturb neither text nor caret", async (t) => {
  const { board, page, input, stored } = await startDescribing(t);
  await page.keyboard.type(" on Safari");
  for (const _ of "Safari") await page.keyboard.press("ArrowLeft");

  board.cli("edit", "1", "--tag", "auth");
  board.cli("new", "Another");
  await panel(page).getByText("auth", { exact: true }).waitFor();
  await card(page, "Another").waitFor();
  await page.keyboard.type("mobile ");

  assert.equal(await input.inputValue(), "It fails on mobile Safari");
  await eventually(stored, "It fails on mobile Safari");
  assert.deepEqual((await board.ticket(1)).tags, ["auth"]);
});

for (const [choice, outcome] of [
  ["Keep mine", "It fails on Safari"],
  ["Take theirs", "Rewritten"],
]) {
  test(`a clash on one field shows both versions: ${choice}`, async (t) => {
    const { board, page, input, stored } = await startDescribing(t);
    await freezeAutosave(page);
    await page.keyboard.type(" on Safari");
    board.cli("edit", "1", "--description", "Rewritten");

    await panel(page).getByRole("alert").getByText("Rewritten").waitFor();
    assert.equal(await input.inputValue(), "It fails on Safari");
    await button(page, choice).click();
    await section(page, "Description").getByRole("paragraph").getByText(outcome).waitFor();
    await eventually(stored, outcome);
  });
}

test("a save that loses a race is refused as stale, and shows both versions", async (t) => {
  const { board, page, input, stored } = await startDescribing(t);
  await freezeAutosave(page);
  await page.route("**/v1/commands", (route) => {
    board.cli("edit", "1", "--description", "Rewritten");
    return route.continue();
  });
  await page.keyboard.type(" on Safari");
  await page.keyboard.press("Control+Enter");

  await panel(page).getByRole("alert").getByText("Rewritten").waitFor();
  assert.equal(await input.inputValue(), "It fails on Safari");
  assert.equal(await stored(), "Rewritten");
});

test("with autosave off, text waits for Save, even across a reload", async (t) => {
  const { board, page, input, stored } = await startDescribing(t, { "dostuff.autoSave": false });
  assert.equal((await board.api("/v1/session")).autoSave, false);
  await page.keyboard.type(" on Safari");
  await page.keyboard.press("Escape");
  await page.reload();

  assert.equal(await input.inputValue(), "It fails on Safari");
  assert.equal(await stored(), "It fails");
  await button(page, "Save").click();
  await eventually(stored, "It fails on Safari");
});

test("text typed while the server is down is saved when it is back", async (t) => {
  const { board, page, stored } = await startDescribing(t);
  await board.stop();
  await page.getByText("Reconnecting").waitFor();
  await page.keyboard.type(" on Safari");
  await page.getByText("Kept here until the server is back").waitFor();

  await board.start();
  await page.getByText("Reconnecting").waitFor({ state: "detached" });
  await eventually(stored, "It fails on Safari");
});

test("a new ticket's draft survives a reload", async (t) => {
  const board = await startBoard(t);
  const page = await openPage(t, board);
  await page.keyboard.press("c");
  await field(page, "Title").fill("Fix login");
  await field(page, "Description").fill("Half a thought");

  await page.reload();
  await button(page, "New ticket").click();
  await field(page, "Title").press("Enter");
  await card(page, "Fix login").waitFor();
  assert.equal((await board.ticket(1)).description, "Half a thought");
});

test("the Enter that ends an IME composition submits nothing", async (t) => {
  const board = await startBoard(t);
  const page = await openPage(t, board);

  await page.keyboard.press("c");
  await field(page, "Title").click();
  await compose(page, "にほんご");
  await page.keyboard.type("!");
  await page.keyboard.press("Enter");
  await card(page, "にほんご!").click();

  await field(panel(page), "Title").press("End");
  await compose(page, "です");
  await page.keyboard.type("?");
  await page.keyboard.press("Enter");
  await eventually(async () => (await board.ticket(1)).title, "にほんご!です?");
  const history = await board.api("/v1/tickets/1/history");
  assert.deepEqual(
    history.map(({ changes }) => changes[0].field),
    ["created", "title"],
  );
});

test("a new ticket takes tags, links and files, and a refusal keeps them all", async (t) => {
  const board = await startBoard(t, { "dostuff.activeLaneCap": 1 });
  await board.create("Release 2.0", { status: "Planned" });
  const page = await openPage(t, board);
  await button(page, "New ticket in Planned").click();
  const dialog = page.getByRole("dialog");

  await page.keyboard.type("Fix login");
  await dialog.getByRole("combobox", { name: "Add a tag" }).pressSequentially("auth,");
  await dialog.getByRole("combobox", { name: "Link a ticket" }).fill("1");
  await page.getByRole("option", { name: "Release 2.0" }).click();
  await pickFiles(page, button(dialog, "Attach files"), [
    { name: "shot.png", mimeType: "image/png", buffer: PIXEL },
  ]);
  await dialog.getByText("shot.png").waitFor();
  await button(dialog, "Create ticket").click();
  await dialog.getByText("Planned is full").waitFor();

  await button(dialog, "Status: Planned").click();
  await page.getByRole("menuitemradio", { name: "Thinking" }).click();
  await page.keyboard.press("Control+Enter");
  await card(lane(page, "Thinking"), "Fix login").waitFor();
  await eventually(async () => {
    const { ticket, links } = await board.api("/v1/tickets/2");
    return [ticket.tags, links.map((link) => link.card.id), ticket.attachments.map(({ name }) => name)];
  }, [["auth"], ["DS-001"], ["shot.png"]]);
});
