/** Some clients start their servers in the home folder, and name the project only as a root. */

import assert from "node:assert/strict";
import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { startBoard } from "../support/board.mjs";
import { call, connect, refusal, SDKS, stdio } from "./clients.mjs";

function folder(...parts) {
  mkdirSync(join(...parts));
  return join(...parts);
}

const urls = (...folders) => folders.map((path) => pathToFileURL(path).href);

for (const sdk of SDKS) {
  describe(`${sdk.name} with roots`, () => {
    test("reaches the board of the first root that is in a project", async (t) => {
      const board = await startBoard(t);
      const roots = urls(folder(board.env.HOME, "notes"), folder(board.workspace, "my app 应用"));
      const client = await connect(t, sdk, stdio(sdk, board, board.env.HOME), roots);

      const { id } = await call(client, "create_ticket", { title: "Filed from afar" });
      assert.equal((await board.ticket(id)).title, "Filed from afar");
    });

    test("keeps to the project that it was started in", async (t) => {
      const [board, other] = [await startBoard(t), await startBoard(t)];
      const client = await connect(t, sdk, stdio(sdk, board), urls(other.workspace));

      const { id } = await call(client, "create_ticket", { title: "Filed at home" });
      assert.equal((await board.ticket(id)).title, "Filed at home");
    });

    test("is told what to do when no root is a project, and no board is made", async (t) => {
      const board = await startBoard(t);
      const notes = folder(board.env.HOME, "notes");
      const client = await connect(t, sdk, stdio(sdk, board, notes), urls(notes));

      assert.match(await refusal(client, "create_ticket", { title: "Lost" }), /--workspace/);
      assert.deepEqual(readdirSync(notes), []);
    });
  });
}
