/** The browser runs as another user than the server, as it does under sudo or behind a port forwarder. */

import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { cannotSwitchUser as skip, startBoardAsNobody } from "../support/board.mjs";
import { openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import { button, card, PIXEL, section, titlesIn } from "../support/ui.mjs";

/** The server's message and hint, as the page shows them. */
async function refusalOf(board) {
  const response = await fetch(`${board.url}/v1/session`);
  const { error } = await response.json();
  assert.deepEqual([response.status, error.code], [403, "other-user"]);
  return [error.message, error.hint.replaceAll("`", "")];
}

async function download(page, opener) {
  const [file] = await Promise.all([page.waitForEvent("download"), opener.click()]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), "utf8") };
}

test("without a token the page shows the refusal, and a sign-in link lets it in", { skip }, async (t) => {
  const board = await startBoardAsNobody(t);
  await board.create("Fix login");
  const refusal = await refusalOf(board);
  const page = await openPage(t, board, { signIn: false, ready: ".empty" });
  for (const words of refusal) await page.getByText(words).waitFor();

  await page.goto(`${board.url}/#code=${await board.signInCode()}`);
  await card(page, "Fix login").waitFor();

  // Another board has had this port since, so the page's first guess at its token is wrong.
  await page.evaluate(() => {
    localStorage.setItem("dostuff:lastRoot", JSON.stringify("/another"));
    localStorage.setItem("dostuff:token:/another", JSON.stringify("its token"));
  });
  await page.reload();
  await card(page, "Fix login").waitFor();

  await board.stop();
  rmSync(join(board.workspace, ".git/dostuff/key"));
  await board.start();
  await page.getByText(refusal[0]).waitFor();
  assert.equal(await page.getByText("Reconnecting").count(), 0);
  await page.goto(`${board.url}/#code=${await board.signInCode()}`);
  await card(page, "Fix login").waitFor();
  await board.create("Add search");
  await card(page, "Add search").waitFor();
});

test("a signed-in page gets events, pictures, attachments and exports", { skip }, async (t) => {
  const board = await startBoardAsNobody(t);
  await board.create("Fix login");
  const html = "<script>window.ran = 1</script>";
  writeFileSync(join(board.workspace, "dot.png"), PIXEL);
  writeFileSync(join(board.workspace, "report.html"), html);
  for (const name of ["dot.png", "report.html"]) board.cli("attach", "1", name);
  const page = await openPage(t, board, { query: "?ticket=DS-001" });
  const urls = [];
  page.on("request", (request) => urls.push(request.url()));
  await page.addInitScript(() => {
    const create = URL.createObjectURL;
    window.blobTypes = new Set();
    URL.createObjectURL = (blob) => window.blobTypes.add(blob.type) && create(blob);
  });
  await page.reload();

  const attachments = section(page, "Attachments");
  for (const place of [attachments, card(page, "Fix login")]) {
    await eventually(() => place.locator("img").evaluate((image) => image.naturalWidth), 1);
  }
  board.cli("new", "From the command line");
  await eventually(async () => (await titlesIn(page, "Thinking")).length, 2);

  assert.deepEqual(await download(page, attachments.getByTitle("report.html", { exact: true })), {
    name: "report.html",
    text: html,
  });
  await button(page, "Settings").click();
  const exported = await download(page, page.getByRole("menuitem", { name: "Export tickets as JSON" }));
  assert.equal(JSON.parse(exported.text).issues.length, 2);

  assert.deepEqual(await page.evaluate(() => [...window.blobTypes]), [
    "image/png",
    "application/octet-stream",
  ]);
  const token = await page.evaluate((key) => localStorage.getItem(key), `dostuff:token:${board.workspace}`);
  assert.deepEqual(
    urls.filter((url) => url.includes(JSON.parse(token))),
    [],
  );
});
