/** A write that seems to hold a token is stored only after a person's yes, and a no loses nothing. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startBoard } from "../support/board.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import { TOKEN } from "../support/secrets.mjs";
import { button, field, panel, pickFiles, section } from "../support/ui.mjs";

const question = (page) =>
  page.getByRole("dialog", { name: "This looks like a GitHub token. Store it anyway?" });
const answer = (page, words) => button(question(page), words).click();
/** Longer than the pause after which an edit saves itself. */
const AUTOSAVE_MS = 2000;

async function openTicket(t, options) {
  const board = await startBoard(t);
  await board.create("Fix login");
  return { board, page: await openPage(t, board, { query: "?ticket=DS-001", ...options }) };
}

test("an autosave never interrupts typing, and saves by itself again when the token is gone", async (t) => {
  const { board, page } = await openTicket(t);
  const description = field(panel(page), "Description");
  let writes = 0;
  page.on("request", (request) => {
    if (request.url().includes("/v1/commands")) writes += 1;
  });

  await description.fill(`Use ${TOKEN}`);
  await panel(page).getByText("Not saved: this seems to hold a secret").waitFor();
  await description.blur();
  await sleep(AUTOSAVE_MS);
  assert.equal(writes, 1);

  await description.press("End");
  await page.keyboard.type(" here");
  await eventually(() => writes, 2);
  await panel(page).getByText("Not saved").waitFor();
  assert.equal(await question(page).count(), 0);
  assert.equal(await description.inputValue(), `Use ${TOKEN} here`);
  assert.equal((await board.ticket(1)).description, "");

  await description.fill("Use the token from the vault");
  await eventually(async () => (await board.ticket(1)).description, "Use the token from the vault");
});

test("Save asks each time, a yes stores the text, and typing goes on where it was", async (t) => {
  const { board, page } = await openTicket(t);
  await field(panel(page), "Description").fill(TOKEN);
  await panel(page).getByText("Not saved: this seems to hold a secret").waitFor();
  await button(section(page, "Description"), "Save").click();
  await question(page).waitFor();
  await assertAccessible(page, "the question about a secret");
  await page.keyboard.press("Enter");
  await question(page).waitFor({ state: "hidden" });
  await field(panel(page), "Description").press("End");
  await page.keyboard.type(" is");
  await button(section(page, "Description"), "Save").click();
  await answer(page, "Store anyway");
  await eventually(async () => (await board.ticket(1)).description, `${TOKEN} is`);

  await section(page, "Description").getByText(TOKEN).click();
  await page.keyboard.type(" revoked");
  await eventually(async () => (await board.ticket(1)).description, `${TOKEN} is revoked`);
});

test("a no keeps a note, a tag and a new ticket as they were typed", async (t) => {
  const { board, page } = await openTicket(t);
  const note = field(panel(page), "Note");
  await note.fill(TOKEN);
  await note.press("Control+Enter");
  await question(page).waitFor();
  await page.keyboard.press("Escape");
  await eventually(() => note.inputValue(), TOKEN);

  const tag = panel(page).getByRole("combobox", { name: "Add a tag" });
  await tag.fill(TOKEN);
  await tag.press("Enter");
  await answer(page, "Don’t store");
  await eventually(() => tag.inputValue(), TOKEN);
  const { notes, tags } = await board.ticket(1);
  assert.deepEqual([notes, tags], [[], []]);

  await page.goto(board.url);
  await button(page, "Settings").waitFor();
  await page.keyboard.press("c");
  await field(page, "Title").fill(`Rotate ${TOKEN}`);
  await page.keyboard.press("Enter");
  await answer(page, "Don’t store");
  await page.getByText("so nothing was stored").waitFor();
  await field(page, "Title").press("Enter");
  await answer(page, "Store anyway");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  assert.equal((await board.ticket(2)).title, `Rotate ${TOKEN}`);
});

test("each uploaded file is asked about by its name", async (t) => {
  const { board, page } = await openTicket(t);
  const files = ["first.log", "second one.log"].map((name) => ({
    name,
    mimeType: "text/plain",
    buffer: Buffer.from(`${name}: ${TOKEN}`),
  }));
  await pickFiles(page, button(panel(page), "Drop, paste or choose files"), files);
  await question(page).getByText("first.log").waitFor();
  await answer(page, "Don’t store");
  await question(page).getByText("second one.log").waitFor();
  await answer(page, "Store anyway");
  await eventually(
    async () => (await board.ticket(1)).attachments.map(({ name }) => name),
    ["second one.log"],
  );
});

test("someone who is not signed in is refused without a question", async (t) => {
  const { page } = await openTicket(t, { signIn: false });
  await field(panel(page), "Note").fill(TOKEN);
  await page.keyboard.press("Control+Enter");
  await page.getByText("This holds what looks like a GitHub token").waitFor();
  assert.equal(await question(page).count(), 0);
});
