import assert from "node:assert/strict";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { button, card, lane } from "../support/ui.mjs";

async function fill(board) {
  await board.create("Fix login", {
    status: "Verification",
    priority: "Critical",
    description: "# Steps\n\n- [x] Open ./src/login.rs\n- [ ] See DS-002\n\n> It fails\n\n```\ncode\n```",
    tags: ["auth", "web", "safari"],
    tasks: [{ text: "Test", done: true }, { text: "Fix" }],
    commit: "0123abc",
  });
  await board.create("Release 2.0", {
    status: "Planned",
    blockedReason: "Waiting",
    links: [{ relation: "child-of", target: "1" }],
  });
  board.cli("edit", "1", "--description", `${(await board.ticket(1)).description}\n\nMore`);
  board.cli("request", "1", "complete");
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds nothing serious in the ${colorScheme} theme`, async (t) => {
    const board = await startBoard(t);
    await fill(board);
    const page = await openPage(t, board, { colorScheme });
    await card(page, "Fix login").waitFor();
    await assertAccessible(page, "the board");

    await button(page, "Settings").click();
    await page.getByRole("menu").waitFor();
    await assertAccessible(page, "a menu");
    await page.keyboard.press("Escape");

    for (const [key, name] of [
      ["c", "New ticket"],
      ["?", "Keyboard shortcuts"],
    ]) {
      await page.keyboard.press(key);
      await page.getByRole("dialog", { name }).waitFor();
      await assertAccessible(page, name);
      await page.keyboard.press("Escape");
      await page.getByRole("dialog").waitFor({ state: "detached" });
    }

    await card(page, "Fix login").click();
    await button(page, "Show changes").click();
    await assertAccessible(page, "the timeline");
    await button(page, "Deny").click();
    await assertAccessible(page, "the panel");
  });
}

test("the chosen theme and language outlast a reload", async (t) => {
  const board = await startBoard(t);
  const page = await openPage(t, board, { colorScheme: "light" });
  for (const name of ["Dark", "中文"]) {
    await button(page, "Settings").click();
    await page.getByRole("menuitemradio", { name }).click();
  }
  await page.reload();

  await lane(page, "进行中").waitFor();
  assert.deepEqual(
    await page.locator("html").evaluate((html) => [html.lang, getComputedStyle(html).colorScheme]),
    ["zh-CN", "dark"],
  );
});

test("a refusal is in the page's language", async (t) => {
  const board = await startBoard(t, { "dostuff.activeLaneCap": 1 });
  await board.create("Busy", { status: "Planned" });
  await board.create("Waiting");
  const page = await openPage(t, board, { query: "?lang=zh" });
  await card(page, "Waiting").click({ modifiers: ["Shift"] });
  await page.getByRole("alert").getByText("“已计划”已满（1/1）").waitFor();
});

test("the help names a key for every shortcut, plus among them", async (t) => {
  const page = await openPage(t, await startBoard(t));
  await button(page, "File your first ticket").waitFor();
  await page.keyboard.press("?");
  await page.getByRole("dialog").getByText("Zoom in").waitFor();
  const keys = await page.getByRole("dialog").locator("kbd").allTextContents();
  assert.ok(keys.includes("+") && keys.every((key) => key.trim()), keys.join());
});
