/** The server's problems are shown in Chinese, with their values. */

import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { test } from "node:test";
import { startBoard } from "../support/board.mjs";
import { openPage } from "../support/browser.mjs";
import { startClones, sync } from "../support/clones.mjs";
import { button, field, panel } from "../support/ui.mjs";

const CHINESE = { locale: "zh-CN" };

test("a refusal names its ticket, its field and its limit", async (t) => {
  const board = await startBoard(t);
  await board.create("Fix login");
  const page = await openPage(t, board, { query: "?ticket=DS-001", ...CHINESE });
  await field(panel(page), "标题").fill("长".repeat(241));
  await page.keyboard.press("Enter");
  await page.getByText("标题过长：有 241 个字符，上限为 240 个字符").waitFor();
  await page.goto(`${board.url}/?ticket=DS-009`);
  await page.getByText("没有与“DS-009”匹配的工单").waitFor();

  const visitor = await openPage(t, board, { query: "?ticket=DS-001", signIn: false, ...CHINESE });
  await field(panel(visitor), "标题").fill("修复登录");
  await visitor.keyboard.press("Enter");
  const toast = visitor.getByRole("alert").filter({ hasText: "只有已登录的用户才能修改 DS-001 的标题" });
  await toast.getByText("dostuff open").waitFor();
});

test("a problem that comes before the Chinese has loaded is translated when it arrives", async (t) => {
  const board = await startBoard(t);
  const page = await openPage(t, board, { signIn: false, ...CHINESE });
  const english = page.getByText("This sign-in link was used already");
  await page.route("**/chinese-*.js", (route) => english.waitFor().then(() => route.continue()));
  await page.goto(`${board.url}/?view=list#code=spent`);
  await page.getByText("此登录链接已被使用或已过期").waitFor();
});

test("a failure without a cause is translated by its code, and a page in English fetches no Chinese", async (t) => {
  const { ada, remote } = await startClones(t);
  await ada.create("Fix login");
  await sync(ada);
  renameSync(remote, `${remote}.away`);
  await ada.api("/v1/sync", {});
  const page = await openPage(t, ada);
  await page.getByText("Cannot reach the remote origin").waitFor();
  const fetched = await page.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  assert.ok(!fetched.some((name) => name.includes("chinese")));

  await button(page, "Settings").click();
  await page.getByRole("menuitemradio", { name: "中文" }).click();
  await page.getByText("无法连接远程仓库").waitFor();
  await page.getByText("详情：cannot reach the remote origin").waitFor();
});
