import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { launchBrowser, openPage } from "../support/browser.mjs";
import { button, MARKUP, pickFiles, section, titlesIn } from "../support/ui.mjs";

const PROSE = [
  MARKUP,
  "<script>window.ran=1</script>",
  "[a](javascript:window.ran=1) [b](JaVa&#x53;cript:window.ran=1) <javascript:window.ran=1>",
  "[c](data:text/html,hello) ![d](javascript:window.ran=1)",
].join("\n\n");
const SVG = '<svg xmlns="http://www.w3.org/2000/svg"><script>window.ran=1</script></svg>';

test("markup and script in any field, file name or attachment stay text", async (t) => {
  const board = await startBoard(t);
  await board.create(MARKUP, {
    description: PROSE,
    verifyCriteria: PROSE,
    note: PROSE,
    tags: [MARKUP],
    tasks: [{ text: MARKUP }],
    blockedReason: MARKUP,
  });
  await board.command({ op: "request", ticket: "1", target: "Closed", note: PROSE });
  // With the policy lifted, this shows that the page is safe without its second line of defence.
  const page = await openPage(t, board, { query: "?ticket=DS-001", bypassCSP: true });
  await pickFiles(page, button(page, "Drop, paste or choose files"), [
    { name: `${MARKUP}.svg`, mimeType: "image/svg+xml", buffer: Buffer.from(SVG) },
  ]);
  await section(page, "Activity").getByText("added the attachment").waitFor();

  assert.deepEqual(await titlesIn(page, "Thinking"), [MARKUP]);
  for (const name of ["Description", "Verify criteria", "Request", "Activity"]) {
    const text = await section(page, name).innerText();
    assert.ok(text.includes(MARKUP) && text.includes("<script>window.ran=1</script>"), text);
  }
  assert.equal(
    await page.locator("main :is(img, script, iframe, object), .markdown :is(a, button)").count(),
    0,
  );

  await Promise.all([
    page.waitForEvent("download"),
    section(page, "Attachments").locator(".attachment").click(),
  ]);
  assert.equal(await page.evaluate(() => window.ran), undefined);
});

test("a picture from elsewhere becomes a link, and is not loaded", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login", { description: `![chart](${board.url}/chart.png) and ./src/login.rs` });
  const page = await openPage(t, board, { query: "?ticket=DS-001" });

  const description = section(page, "Description");
  assert.equal(
    await description.getByRole("link", { name: "chart" }).getAttribute("href"),
    `${board.url}/chart.png`,
  );
  await button(description, "./src/login.rs").waitFor();
  assert.equal(await description.locator("img").count(), 0);
});

test("the policy stops inline script, and an SVG attachment is served only as a download", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login");
  const file = join(board.workspace, "logo.svg");
  writeFileSync(file, SVG);
  board.cli("attach", "1", file);
  const [{ id }] = (await board.ticket(1)).attachments;
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();

  const policy = (await page.goto(board.url)).headers()["content-security-policy"];
  assert.match(policy, /^default-src 'none'; script-src 'self';/);
  assert.doesNotMatch(policy, /unsafe|\*|http/);
  const stopped = await page.evaluate(
    (markup) =>
      new Promise((done) => {
        addEventListener("securitypolicyviolation", (event) => done(event.effectiveDirective));
        document.body.insertAdjacentHTML("beforeend", markup);
      }),
    MARKUP,
  );
  assert.equal(stopped, "script-src-attr");
  assert.equal(await page.evaluate(() => window.ran), undefined);

  const { status, headers } = await fetch(`${board.url}/v1/tickets/1/attachments/${id}`);
  assert.equal(status, 200);
  assert.match(headers.get("content-disposition"), /^attachment/);
  assert.equal(headers.get("content-security-policy"), "default-src 'none'; sandbox");
});
