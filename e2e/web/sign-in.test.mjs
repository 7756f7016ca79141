import assert from "node:assert/strict";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import { button, section } from "../support/ui.mjs";

test("without a token the page has an agent's rights, and a sign-in link lifts that for good", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login", { status: "Verification" });
  board.cli("request", "1", "complete");
  const page = await openPage(t, board, { query: "?ticket=DS-001", signIn: false });
  const advice = page.getByRole("note").filter({ hasText: "run dostuff open" });

  await advice.waitFor();
  await button(page, "Approve").click();
  await page.getByRole("alert").getByText("Only a person can").waitFor();
  await section(page, "Request").waitFor();
  assert.equal((await board.ticket(1)).status, "Verification");

  await page.goto(`${page.url()}#code=${await board.signInCode()}`);
  await advice.waitFor({ state: "detached" });
  assert.equal(page.url(), `${board.url}/?ticket=DS-001`);

  await board.stop();
  await board.start();
  await page.reload();
  await button(page, "Approve").click();
  await eventually(async () => (await board.ticket(1)).status, "Complete");
});

test("a sign-in link works once", async (t) => {
  const board = await startBoard(t);
  const code = await board.signInCode();
  await board.api("/v1/sign-in", { code });
  const page = await openPage(t, board, { query: `#code=${code}`, signIn: false });

  await page.getByRole("alert").waitFor();
  await page.getByText("You are not signed in").waitFor();
  assert.equal(page.url(), `${board.url}/`);
});
