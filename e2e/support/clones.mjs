/** Two served clones of one bare remote. */

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Board } from "./board.mjs";

export async function startClones(t) {
  const folder = mkdtempSync(join(tmpdir(), "dostuff-e2e-"));
  const remote = join(folder, "remote.git");
  const [ada, bob] = ["ada", "bob"].map((name) => new Board(join(folder, name)));
  t.after(async () => {
    await Promise.all([ada.stop(), bob.stop()]);
    rmSync(folder, { recursive: true, force: true });
  });

  const git = (args, input) =>
    execFileSync("git", args, { env: ada.env, encoding: "utf8", stdio: "pipe", input }).trim();
  git(["init", "--quiet", "--bare", remote]);
  for (const board of [ada, bob]) {
    mkdirSync(board.env.HOME);
    git(["clone", "--quiet", remote, board.workspace]);
    await board.start();
  }
  return { ada, bob, remote, inRemote: (args, input) => git(["-C", remote, ...args], input) };
}

/** Runs a cycle in each clone, in this order. A clone's first cycle has its person's yes. */
export async function sync(...boards) {
  for (const board of boards) {
    if ((await board.api("/v1/sync")).url) board.cli("sync");
    else await board.join();
  }
}
