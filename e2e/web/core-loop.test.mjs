import assert from "node:assert/strict";
import { test } from "node:test";
import { connectAgent } from "../support/agent.mjs";
import { startBoard } from "../support/board.mjs";
import { openPage } from "../support/browser.mjs";
import { eventually } from "../support/eventually.mjs";
import {
  acknowledge,
  button,
  card,
  dragTo,
  field,
  lane,
  panel,
  pressArmed,
  section,
  titlesIn,
} from "../support/ui.mjs";

test("a person files a ticket, an agent works it over MCP, and the person accepts it", async (t) => {
  const board = await startBoard(t);
  const page = await openPage(t, board);
  const agent = await connectAgent(t, board);
  let loads = 0;
  page.on("load", () => loads++);

  await page.getByRole("button", { name: "File your first ticket" }).click();
  const dialog = page.getByRole("dialog");
  await field(dialog, "Title").fill("Fix login");
  await field(dialog, "Verify criteria").fill("A wrong password shows an error");
  await field(dialog, "Add a task").fill("Write a failing test");
  await button(dialog, "Create ticket").click();
  await dragTo(page, card(lane(page, "Thinking"), "Fix login"), lane(page, "Planned"));
  await eventually(async () => (await board.ticket(1)).status, "Planned");
  await card(lane(page, "Planned"), "Fix login").click();

  const { ticket } = await agent("get_ticket", { query: "Fix login" });
  const { id } = ticket;
  assert.equal(ticket.verifyCriteria, "A wrong password shows an error");
  await agent("update_ticket_status", { id, status: "Working" });
  await eventually(() => titlesIn(page, "Working"), ["Fix login"]);

  await agent("update_ticket_progress", { id, taskUpdates: [{ id: ticket.tasks[0].id, done: true }] });
  await panel(page).getByRole("checkbox", { name: "Write a failing test", checked: true }).waitFor();
  await agent("update_ticket_progress", { id, commit: "0123abc" });
  await section(page, "Commits").getByText("0123abc").waitFor();

  await agent("update_ticket_status", { id, status: "Verification" });
  await section(page, "Left in Verification").waitFor();
  await agent("request_ticket_complete", { id, note: "The test passes now" });
  await section(page, "Request").getByText("The test passes now").waitFor();
  await eventually(() => page.title(), "(1) DS-001 · shop · dostuff");

  await acknowledge(panel(page));
  await button(panel(page), "Approve").click();
  await eventually(async () => (await board.ticket(id)).status, "Complete");
  await eventually(() => page.title(), "DS-001 · shop · dostuff");

  const story = [
    ["person", "created the ticket"],
    ["person", "moved it from Thinking to Planned"],
    ["agent", "moved it from Planned to Working"],
    ["agent", "ticked “Write a failing test”"],
    ["agent", "recorded the commit 0123abc"],
    ["agent", "moved it from Working to Verification"],
    ["agent", "asked to complete it"],
    ["person", "approved completion"],
  ];
  const entries = section(page, "Activity").getByRole("listitem");
  await eventually(() => entries.count(), story.length);
  for (const [index, [kind, words]] of story.entries()) {
    assert.equal(await entries.nth(index).locator(".avatar").getAttribute("data-kind"), kind);
    assert.match(await entries.nth(index).innerText(), new RegExp(words));
  }
  assert.equal(loads, 0);
});

test("a denial carries its reason and sends the ticket back", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login", { status: "Verification" });
  board.cli("request", "1", "complete");
  const page = await openPage(t, board, { query: "?ticket=DS-001" });

  await section(page, "Request").waitFor();
  await pressArmed(page, "d");
  await field(page, "Reason").fill("Safari still fails");
  await page.keyboard.press("Control+Enter");

  await section(page, "Activity").getByText("Safari still fails").waitFor();
  const { status, request, decision } = await board.ticket(1);
  assert.deepEqual(
    [status, request, decision.verdict, decision.reason],
    ["Working", null, "denied", "Safari still fails"],
  );
});
