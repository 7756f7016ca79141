/** No click, move or stray key decides something that the person has not seen. Each test runs in both languages. */

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import { armed, button, panel, pressArmed } from "../support/ui.mjs";

const WORDS = {
  en: {
    accept: "Accept",
    approveClosing: "Approve closing",
    acknowledge: "I have read it",
    readFromTop: "Read from the top",
    complete: "Complete",
    notMoved: "DS-001 was not moved",
    typing: "You seem to be typing",
    undoThis: "Undo this",
    undoWork: "Undo this agent's work…",
    undoOn: (count) => (count === 1 ? "Undo on 1 ticket" : `Undo on ${count} tickets`),
    previewChanged: "The board changed while you were reading.",
    stillInVerification: "The ticket is still in Verification.",
    approve: "Approve",
  },
  zh: {
    accept: "采纳",
    approveClosing: "批准关闭",
    acknowledge: "我已重新阅读",
    readFromTop: "从头阅读",
    complete: "已完成",
    notMoved: "因此没有移动",
    typing: "光标不在文本框中",
    undoThis: "撤销此项",
    undoWork: "撤销该智能体的改动…",
    undoOn: (count) => `撤销 ${count} 个工单上的改动`,
    previewChanged: "你阅读期间看板有改动。",
    stillInVerification: "工单仍在等待验收。",
    approve: "批准",
  },
};

const LONG_TEXT = "It works\n\n".repeat(60);
const statusOf = async (board, id) => (await board.ticket(id)).status;
const item = (within, kind) => within.locator(`.decision[data-kind=${kind}]`);

async function boardWithRequests(t, titles, patch = {}) {
  const board = await startBoard(t);
  for (const title of titles) {
    const { id } = await board.create(title, { status: "Verification", ...patch });
    board.cli("request", id, "complete");
  }
  return board;
}

function commandsOf(page) {
  const commands = [];
  page.on("request", (request) => {
    if (request.url().includes("/v1/commands")) commands.push(request.postDataJSON());
  });
  return commands;
}

/** From now on the page's clock moves only when the test says so, so a slow machine cannot stretch a gap. */
async function stopClock(page) {
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
}

/** Clicks where the control is, without waiting for it to be ready as `locator.click` does. */
async function clickAt(page, control) {
  const { x, y, width, height } = await control.boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
}

/** Rests the pointer on `control`, lets `change` put another there, and clicks at once. */
async function clickAfterSlide(page, control, change) {
  await control.hover();
  await stopClock(page);
  change();
  await eventually(async () => {
    await page.clock.runFor(10);
    return page.locator("button[data-slid-in]").count();
  }, 1);
  await page.mouse.down();
  await page.mouse.up();
  await page.clock.resume();
}

for (const [lang, words] of Object.entries(WORDS)) {
  const open = (t, board, query, options) =>
    openPage(t, board, { query: `?${query}&lang=${lang}`, ...options });

  describe(lang, () => {
    for (const [query, edge] of [
      ["view=inbox", "bottom"],
      ["ticket=DS-001", "top"],
    ]) {
      test(`a proposal that has all but left the ${edge} of the pane cannot be accepted`, async (t) => {
        const board = await boardWithRequests(t, ["Fix login"], { verifyCriteria: LONG_TEXT });
        board.cli("propose", "1", "--title", "Fix nothing", "--reason", "Easier");
        const page = await open(t, board, query);
        const commands = commandsOf(page);
        const accept = button(page, words.accept);
        await item(page, "proposal").evaluate((proposal) => proposal.scrollIntoView({ block: "center" }));
        await eventually(() => accept.isEnabled(), true);

        await item(page, "proposal").evaluate((proposal, edge) => {
          const pane = proposal.closest("[data-arrows-scroll]");
          const [inner, outer] = [proposal, pane].map((element) => element.getBoundingClientRect());
          pane.scrollBy(0, edge === "top" ? inner.bottom - outer.top - 100 : inner.top - outer.bottom + 70);
        }, edge);
        await eventually(() => accept.isEnabled(), false);
        await clickAt(page, accept);
        await eventually(() => accept.isEnabled(), true);
        assert.deepEqual(commands, []);

        await accept.click();
        await eventually(async () => (await board.ticket(1)).title, "Fix nothing");
      });
    }

    test("a move to Complete waits for a changed review to be read, and names what was shown", async (t) => {
      const board = await boardWithRequests(t, ["Fix login"], { description: "Do A and B" });
      const page = await open(t, board, "ticket=DS-001");
      const commands = commandsOf(page);
      const refusal = page.getByRole("alert").filter({ hasText: words.notMoved });
      await pressArmed(page, "s");

      board.cli("edit", "1", "--description", "Do A");
      await button(page, words.acknowledge).waitFor();
      await page.getByRole("menuitemradio", { name: words.complete }).click();
      await refusal.getByRole("button").click();
      await refusal.waitFor({ state: "detached" });
      await page.keyboard.press("Shift+L");
      await refusal.waitFor();
      assert.deepEqual(commands, []);

      const { state } = await board.api("/v1/tickets/1/review");
      await button(page, words.acknowledge).click();
      await page.keyboard.press("Shift+L");
      await eventually(() => statusOf(board, 1), "Complete");
      assert.deepEqual(commands[0].patch.expect.review, state);
    });

    test("a click misses the card that an agent has slid under the pointer", async (t) => {
      const board = await boardWithRequests(t, ["First", "Second"]);
      const page = await open(t, board, "");
      const commands = commandsOf(page);
      const arrow = page.locator(".card").first().locator(".card-step").last();
      const [top, next] = /DS-001/.test(await arrow.getAttribute("aria-label")) ? ["1", "2"] : ["2", "1"];

      await clickAfterSlide(page, arrow, () => board.cli("move", top, "working"));
      await page.getByRole("button", { name: new RegExp(`DS-00${next}.*${words.complete}`) }).click();
      await eventually(() => statusOf(board, next), "Complete");
      assert.deepEqual([commands.length, await panel(page).count()], [1, 0]);
    });

    test("a click misses the Undo of an entry that has just arrived under the pointer", async (t) => {
      const board = await startBoard(t);
      for (const title of ["First", "Second"]) await board.create(title);
      board.cli("edit", "1", "--tag", "old");
      const page = await open(t, board, "view=activity");
      const commands = commandsOf(page);
      const undo = button(page, words.undoThis).first();

      await clickAfterSlide(page, undo, () => board.cli("edit", "2", "--tag", "new"));
      await undo.click();
      await eventually(async () => (await board.ticket(2)).tags, []);
      assert.equal(commands.length, 1);
    });

    test("an unread change stays unread between the inbox and the ticket", async (t) => {
      const board = await boardWithRequests(t, ["Fix login"]);
      const page = await open(t, board, "view=inbox");
      await armed(page);

      board.cli("request", "1", "close");
      await button(page, words.acknowledge).waitFor();
      await page.keyboard.press("o");
      await armed(panel(page));
      assert.equal(await button(panel(page), words.approveClosing).isEnabled(), false);
      await page.keyboard.press("a");
      await panel(page).locator(".ignored-key").waitFor();

      await button(panel(page), words.acknowledge).click();
      await eventually(() => button(page, words.acknowledge).count(), 0);
      await button(panel(page), words.approveClosing).click();
      await eventually(() => statusOf(board, 1), "Closed");
    });

    test("a sentence that no field receives runs no shortcut, not even with its first letter", async (t) => {
      const board = await boardWithRequests(t, ["First", "Second"]);
      const page = await open(t, board, "view=inbox");
      const commands = commandsOf(page);
      await armed(page);

      await stopClock(page);
      for (const key of "also fix the tests") {
        await page.keyboard.press(key);
        await page.clock.runFor(150);
      }
      await page.getByRole("alert").getByText(words.typing).waitFor();
      await page.clock.resume();
      await armed(page);
      assert.deepEqual([commands, await page.locator("aside, dialog, form").count()], [[], 0]);

      await page.keyboard.press("a");
      await eventually(() => statusOf(board, 1), "Complete");
    });

    test("an undo whose preview has grown waits until that has been read", async (t) => {
      const board = await startBoard(t);
      await board.create("Fix login");
      board.cli("note", "1", "Bad", "--agent", "rogue");
      const page = await open(t, board, "view=activity&agent=rogue");
      await button(page, words.undoWork).click();
      await button(page, words.undoOn(1)).waitFor();

      board.cli("new", "Later", "--agent", "rogue");
      await page.getByText(words.previewChanged).waitFor();
      assert.equal(await button(page, words.undoOn(2)).isEnabled(), false);
      await button(page, words.acknowledge).click();
      await button(page, words.undoOn(2)).click();
      await eventually(async () => (await board.ticket(2)).trashed, true);
    });

    test("a proposal on an unplanned draft shows its tags, links and notes", async (t) => {
      const board = await startBoard(t);
      await board.create("Upgrade the library");
      board.cli("new", "Draft", "--tag", "billing");
      board.cli("link", "2", "blocks", "1");
      board.cli("note", "2", "This drops the old table");
      board.cli("propose", "2", "--priority", "high", "--reason", "It is urgent");
      const page = await open(t, board, "view=inbox");

      for (const text of ["billing", "Upgrade the library", "This drops the old table"]) {
        await item(page, "proposal").getByText(text, { exact: true }).waitFor();
      }
    });

    test("a proposal takes the keys from the item that it has ended, and the palette can accept it", async (t) => {
      const board = await startBoard(t);
      await board.create("Fix login", { status: "Verification" });
      const page = await open(t, board, "view=inbox");
      await armed(page);

      board.cli("propose", "1", "--title", "Fix less", "--reason", "Easier");
      await item(page, "work").getByText(words.stillInVerification).waitFor();
      await page.locator("[data-kind=proposal][data-keys=armed]").waitFor();
      await page.keyboard.press("r");
      await button(page, words.acknowledge).waitFor({ state: "detached" });
      await page.keyboard.press("Control+k");
      await page.getByRole("option", { name: new RegExp(`^${words.approve}`) }).click();
      await eventually(async () => (await board.ticket(1)).title, "Fix less");
    });

    test("on a phone, a changed review stays in view beside a long reason, and is read from its top", async (t) => {
      const board = await boardWithRequests(t, ["Fix login"], { verifyCriteria: LONG_TEXT });
      const page = await open(t, board, "view=inbox&item=DS-001", { viewport: { width: 375, height: 667 } });
      await pressArmed(page, "d");
      await page.locator("form textarea").fill("Safari still fails. ".repeat(60));
      await page.locator(".sheet").evaluate((sheet) => sheet.scrollTo(0, sheet.scrollHeight));

      board.cli("note", "1", "One test fails");
      await button(page, words.readFromTop).click();
      await button(page, words.acknowledge).waitFor();
      const [heading, footer] = await Promise.all(
        ["header", "footer"].map((part) => item(page, "work").locator(part).first().boundingBox()),
      );
      assert.ok(heading.y > 0 && footer.y - heading.y > 120, `${heading.y} to ${footer.y}`);
    });
  });
}
