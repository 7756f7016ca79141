import assert from "node:assert/strict";
import { test } from "node:test";
import { Editor, skip } from "../support/editor.mjs";
import { eventually } from "../support/eventually.mjs";
import { placesHolding, selectText, TOKEN } from "../support/secrets.mjs";
import { button, card, field, section } from "../support/ui.mjs";

test("a token is asked about, stored, and then erased from every webview", { skip }, async (t) => {
  const editor = new Editor();
  t.after(() => editor.stop());
  await editor.start();
  const shop = editor.workspace("shop");
  shop.cli("new", "Fix login");
  const description = () => JSON.parse(shop.cli("show", "1", "--json")).ticket.description;
  const window = await editor.open(shop.workspace);
  const sidebar = await window.sidebar();
  await sidebar.getByRole("link", { name: "Fix login" }).click();
  await field(sidebar, "Note").fill(`Unsent: ${TOKEN}`);

  await window.run("DoStuff: Show Board");
  const board = await window.frame("board");
  await card(board, "Fix login").click();
  await field(board, "Description").fill(`Use ${TOKEN}`);
  await board.getByText("Not saved: this seems to hold a secret").waitFor();
  await button(section(board, "Description"), "Save").click();
  await button(board, "Store anyway").click();
  await eventually(description, `Use ${TOKEN}`);

  await section(board, "Description").getByText("Use").click();
  await selectText(field(board, "Description"), TOKEN);
  await button(board, "Erase this text…").click();
  await button(board, "Erase for good").click();
  await board.getByRole("heading", { name: "Erased" }).waitFor();
  assert.equal(description(), "Use [redacted]");
  await eventually(() => placesHolding(board, TOKEN), []);
  await eventually(() => placesHolding(sidebar, TOKEN), []);
  assert.equal(await field(sidebar, "Note").inputValue(), "Unsent: [redacted]");
});
