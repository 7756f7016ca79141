import assert from "node:assert/strict";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import { button, card, panel, section } from "../support/ui.mjs";

test("a claim shows its holder and age, lapses with no write, and is released by a person", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login", { status: "Planned" });
  const page = await openPage(t, board);
  await page.clock.install();
  await page.reload();
  board.cli("claim", "1", "--agent", "builder");
  const chip = card(page, "Fix login").locator(".claim > :not(svg)");
  await eventually(() => chip.allTextContents(), ["builder", "just now"]);
  await card(page, "Fix login").click();
  await panel(page).getByText("Claimed by builder").waitFor();

  await page.clock.fastForward("01:05:00");
  await eventually(() => chip.allTextContents(), ["builder", "1h ago", "Stale"]);
  await panel(page).getByText("The claim has lapsed").waitFor();
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await assertAccessible(page, `a stale claim, ${colorScheme}`);
  }

  await button(panel(page), "Release claim").click();
  await section(page, "Activity").getByText("released builder’s claim").waitFor();
  await section(page, "Activity").getByText("claimed it").waitFor();
  const { claim, status } = await board.ticket(1);
  assert.deepEqual([claim, status, await chip.count()], [null, "Working", 0]);
});

test("a card's menu releases its claim", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login", { status: "Planned" });
  board.cli("claim", "1", "--agent", "builder");
  const page = await openPage(t, board);

  await card(page, "Fix login").click({ button: "right" });
  await page.getByRole("menuitem", { name: "Release claim" }).click();
  await eventually(async () => (await board.ticket(1)).claim, null);
});

test("a proposal shows on the card, and is decided in the detail", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login");
  board.cli("propose", "1", "--criteria", "Safari signs in", "--reason", "There are none");
  const page = await openPage(t, board);

  await card(page, "Fix login").getByText("Proposal").click();
  await button(section(page, "Proposal"), "Accept").click();
  for (const words of ["proposed a change to the verify criteria", "There are none", "accepted a proposal"]) {
    await section(page, "Activity").getByText(words).waitFor();
  }
  assert.equal((await board.ticket(1)).verifyCriteria, "Safari signs in");
  assert.equal(await card(page, "Fix login").getByText("Proposal").count(), 0);
});
