/** A board goes to a remote only after a person's yes, and a sync that stalls or fails is plain to see. */

import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { test } from "node:test";
import { assertAccessible, openPage } from "../support/browser.mjs";
import { startClones, sync } from "../support/clones.mjs";
import { eventually } from "../support/eventually.mjs";
import { makeRemote, refsIn, stallRemote } from "../support/remotes.mjs";
import { button, MARKUP, titlesIn } from "../support/ui.mjs";

const state = (page, text) => button(page, `Sync: ${text}`);
const question = (page) => page.getByRole("dialog", { name: /this board/ });
const facts = (page) => question(page).locator("dd").allInnerTexts();
const popover = (page) => page.getByRole("dialog", { name: "Sync", exact: true });
const notice = (page, text) => page.getByRole("banner").locator(".standing").filter({ hasText: text });
const overflow = (element) => element.scrollWidth - element.clientWidth;

async function syncNow(page) {
  await button(page, "Settings").click();
  await page.getByRole("menuitem", { name: "Sync now" }).click();
}

test("Sync now asks before a first push: a no sends nothing, and a yes is asked for once", async (t) => {
  const { ada, remote } = await startClones(t);
  await ada.create("Fix login");
  await ada.create("Add search");
  const page = await openPage(t, ada);

  await syncNow(page);
  await question(page).getByText("The remote has no board yet").waitFor();
  await question(page).getByText("Anyone who can read that repository").waitFor();
  assert.deepEqual(await facts(page), [remote, "2 tickets, with their whole history"]);
  assert.equal(await page.locator(":focus").innerText(), "Don’t send");
  await page.keyboard.press("Enter");
  await question(page).waitFor({ state: "detached" });
  assert.deepEqual(refsIn(ada, remote), []);
  assert.equal(await page.getByRole("button", { name: /^Sync:/ }).count(), 0);
  assert.equal(await page.getByText("Sync failed").count(), 0);
  assert.equal((await ada.api("/v1/sync")).error, null);

  await syncNow(page);
  await button(question(page), "Send board").click();
  await state(page, "Synced").click();
  await popover(page).getByText(remote).waitFor();
  assert.deepEqual(refsIn(ada, remote), ["refs/dostuff/log"]);

  await ada.edit("1", { priority: "High" });
  await state(page, "1 not pushed").waitFor();
  await button(popover(page), "Sync now").click();
  await state(page, "Synced").waitFor();
});

test("a no also clears the failure from before the remote could be reached", async (t) => {
  const { ada, remote } = await startClones(t);
  await ada.create("Fix login");
  const page = await openPage(t, ada);
  renameSync(remote, `${remote}.away`);
  await syncNow(page);
  await notice(page, "Sync failed").waitFor();

  renameSync(`${remote}.away`, remote);
  await button(page, "Try again").click();
  await button(question(page), "Don’t send").click();
  await eventually(() => page.getByText("Sync failed").count(), 0);
});

test("an empty board and an empty remote have nothing to sync, and nothing is asked", async (t) => {
  const { ada, remote } = await startClones(t);
  const page = await openPage(t, ada);
  await button(page, "Sync now").click();
  await page.getByText("Nothing to sync yet").waitFor();
  assert.deepEqual(refsIn(ada, remote), []);
});

test("the question says when two boards would be merged", async (t) => {
  const { ada, bob } = await startClones(t);
  await ada.create("Hers");
  await sync(ada);
  await bob.create("His");
  const page = await openPage(t, bob);

  await syncNow(page);
  await question(page).getByText("cannot be separated again").waitFor();
  assert.deepEqual(await titlesIn(page, "Thinking"), ["His"]);
  await button(question(page), "Merge boards").click();
  await eventually(async () => (await titlesIn(page, "Thinking")).sort(), ["Hers", "His"]);
});

test("a background sync waits for a yes without opening a dialog, and only a signed-in page can give it", async (t) => {
  const { ada, remote } = await startClones(t);
  await ada.create("Fix login");
  const page = await openPage(t, ada);
  ada.configure({ "dostuff.sync.enabled": true });
  await notice(page, "waiting for your yes").getByText(remote).waitFor();
  await state(page, "Waiting for your yes").waitFor();
  assert.equal(await page.getByRole("dialog").count(), 0);
  assert.equal(await page.getByText("Sync failed").count(), 0);

  const signedOut = await openPage(t, ada, { signIn: false });
  await notice(signedOut, "waiting for your yes").getByText("dostuff open").waitFor();
  assert.equal(await button(signedOut, "Review…").count(), 0);
  await syncNow(signedOut);
  await question(signedOut).getByText("dostuff open").waitFor();
  assert.deepEqual(await question(signedOut).getByRole("button").allInnerTexts(), ["Close"]);

  await state(page, "Waiting for your yes").click();
  await button(popover(page), "Review…").click();
  await question(page).waitFor();
  await page.keyboard.press("Escape");
  await state(page, "Waiting for your yes").and(page.locator(":focus")).waitFor();
  assert.deepEqual(refsIn(ada, remote), []);

  await ada.create("Add search");
  await eventually(async () => (await titlesIn(page, "Thinking")).length, 2);
  await button(notice(page, "waiting for your yes"), "Review…").click();
  await eventually(() => facts(page), [remote, "2 tickets, with their whole history"]);
  await button(question(page), "Send board").click();
  await state(page, "Synced").waitFor();
  assert.equal(await notice(page, "waiting for your yes").count(), 0);
  assert.deepEqual(refsIn(ada, remote), ["refs/dostuff/log"]);
});

test("a changed URL is asked about, and a yes counts only for the URL that was shown", async (t) => {
  const { ada, remote } = await startClones(t);
  await ada.create("Fix login");
  await sync(ada);
  const second = makeRemote(ada, "second.git");
  const third = makeRemote(ada, "third.git");
  ada.git("remote", "set-url", "origin", second);
  const page = await openPage(t, ada);
  await syncNow(page);
  const shown = [second, remote, "1 ticket, with its whole history"];
  await eventually(() => facts(page), shown);

  ada.git("remote", "set-url", "origin", third);
  assert.throws(() => ada.cli("sync"));
  await page.waitForResponse(
    async (response) => response.url().endsWith("/v1/sync") && (await response.text()).includes(third),
  );
  assert.deepEqual(await facts(page), shown);
  await button(question(page), "Send board").click();
  const refusal = page.getByRole("alert").filter({ hasText: "The remote changed" });
  await refusal.waitFor();
  assert.deepEqual([refsIn(ada, second), refsIn(ada, third)], [[], []]);

  await button(refusal, "Sync now").click();
  await question(page).getByText(third).waitFor();
  await button(question(page), "Send board").click();
  await state(page, "Synced").waitFor();
  assert.deepEqual([refsIn(ada, second), refsIn(ada, third)], [[], ["refs/dostuff/log"]]);
});

test("the question shows an unusual push URL and refs as text, in both themes and in a sidebar's width", async (t) => {
  const { ada, remote } = await startClones(t);
  await ada.create("Fix login");
  const pushUrl = makeRemote(ada, `${MARKUP} \`code\` \u202etig.evil`);
  ada.git("remote", "set-url", "--push", "origin", pushUrl);
  ada.configure({ "dostuff.sync.logRef": "refs/dostuff/team", "dostuff.sync.ref": "refs/dostuff/old" });
  const page = await openPage(t, ada, { bypassCSP: true });

  await syncNow(page);
  await eventually(
    () => facts(page),
    [
      remote,
      pushUrl.replace("\u202e", "\\u{202e}"),
      "refs/dostuff/team",
      "refs/dostuff/old",
      "1 ticket, with its whole history",
    ],
  );
  assert.equal(await question(page).locator("a, img, code").count(), 0);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await assertAccessible(page, `the question, ${colorScheme}`);
  }
  await page.setViewportSize({ width: 300, height: 700 });
  await eventually(() => question(page).evaluate(overflow), 0);
});

test("a stalled remote is named, and Cancel ends the wait and leaves no failure", async (t) => {
  const { ada } = await startClones(t);
  await ada.create("Fix login");
  await sync(ada);
  const stalled = stallRemote(ada);
  const page = await openPage(t, ada);

  await syncNow(page);
  const waiting = notice(page, "Waiting for the remote origin");
  await waiting.waitFor();
  assert.ok(stalled.isConnected());
  await button(waiting, "Cancel").click();
  await page.getByText("Sync cancelled").waitFor();
  await eventually(stalled.isConnected, false);
  await state(page, "Synced").click();
  assert.equal((await ada.api("/v1/sync")).error, null);

  await button(popover(page), "Sync now").click();
  await eventually(stalled.isConnected, true);
  await button(popover(page), "Cancel").click();
  await state(page, "Synced").waitFor();

  stalled.resume();
  await ada.edit("1", { priority: "High" });
  await state(page, "1 not pushed").waitFor();
  await syncNow(page);
  await state(page, "Synced").waitFor();
});

test("a failing sync is said in words at every width, until it is dismissed or works again", async (t) => {
  const { ada, remote } = await startClones(t);
  await ada.create("Fix login");
  await sync(ada);
  const page = await openPage(t, ada);
  const failure = notice(page, "Sync failed");
  const failOnce = () => {
    renameSync(remote, `${remote}.away`);
    assert.throws(() => ada.cli("sync"));
    renameSync(`${remote}.away`, remote);
  };

  failOnce();
  for (const width of [1440, 800, 300]) {
    await page.setViewportSize({ width, height: 700 });
    await failure.getByText("Cannot reach the remote origin").waitFor();
    assert.equal(await failure.evaluate(overflow), 0);
  }
  await button(failure, "Dismiss").click();
  await page.reload();
  await state(page, "Sync failed").waitFor();
  assert.equal(await failure.count(), 0);

  await sync(ada);
  failOnce();
  await button(failure, "Try again").click();
  await state(page, "Synced").waitFor();
  assert.equal(await failure.count(), 0);
});
