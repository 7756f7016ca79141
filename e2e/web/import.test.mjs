import assert from "node:assert/strict";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import { button, pickFiles, titlesIn } from "../support/ui.mjs";

async function openDialog(page) {
  await button(page, "Settings").click();
  await page.getByRole("menuitem", { name: "Import tickets" }).click();
  return page.getByRole("dialog", { name: "Import tickets" });
}

const choose = (page, buffer) =>
  pickFiles(page, button(page, "Choose a file"), { name: "old.json", mimeType: "application/json", buffer });

const EXPORT = Buffer.from(
  JSON.stringify({
    version: 1,
    issues: [
      { id: "DS-001", title: "Old", status: "Planned", createdAt: "2026-03-02T09:00:00Z" },
      { title: "Lost" },
    ],
  }),
);

test("an export is imported, with a report, and undone; a bad file changes nothing", async (t) => {
  const board = await startBoard(t);
  await board.create("Mine");
  const page = await openPage(t, board);
  const dialog = await openDialog(page);
  await button(dialog, "Choose a file").and(page.locator(":focus")).waitFor();

  await choose(page, Buffer.from([0xff, 0x00]));
  await dialog.getByText("not UTF-8").waitFor();
  await choose(page, Buffer.alloc(25 * 2 ** 20 + 1));
  await dialog.getByText("over the browser's limit of 25 MiB").waitFor();

  await choose(page, EXPORT);
  await dialog.getByText("1 added, 0 updated, 0 unchanged, 1 skipped").waitFor();
  await dialog.getByText("Skipped line 1: it has no id").waitFor();
  await dialog.getByText("The file's DS-001 is now DS-002").waitFor();
  await eventually(() => titlesIn(page, "Planned"), ["Old"]);
  await assertAccessible(page, "the report");

  await button(page, "Undo the import").click();
  await eventually(() => titlesIn(page, "Planned"), []);
  assert.deepEqual(await titlesIn(page, "Thinking"), ["Mine"]);
});

test("a page that is not signed in cannot import into a board with tickets", async (t) => {
  const board = await startBoard(t);
  await board.create("Mine");
  const page = await openPage(t, board, { signIn: false });
  const dialog = await openDialog(page);

  await choose(page, EXPORT);
  await dialog.getByText(/only a person/i).waitFor();
  assert.equal((await board.api("/v1/tickets")).count, 1);
});
