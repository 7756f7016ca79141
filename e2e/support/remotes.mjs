/** Bare repositories on this machine that stand in for remotes. */

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Makes an empty remote in the board's home, and returns its path. */
export function makeRemote(board, name) {
  const path = join(board.env.HOME, name);
  board.git("init", "--quiet", "--bare", path);
  return path;
}

export const refsIn = (board, remote) =>
  board.git("-C", remote, "for-each-ref", "--format=%(refname)").split("\n").filter(Boolean);

/** From now on, the board's remote takes a connection and then says nothing for a minute. */
export function stallRemote(board) {
  const script = join(board.env.HOME, "stall.sh");
  const pidFile = join(board.workspace, ".git/stalled.pid");
  writeFileSync(script, `#!/bin/sh\necho $$ > '${pidFile}'\nexec sleep 60\n`, { mode: 0o755 });
  const keys = ["remote.origin.uploadpack", "remote.origin.receivepack"];
  for (const key of keys) board.git("config", key, script);
  return {
    /** Whether a connection is waiting on the remote. */
    isConnected() {
      if (!existsSync(pidFile)) return false;
      const pid = readFileSync(pidFile, "utf8").trim();
      const state = spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout.trim();
      // "Z" is a process that has ended, and that nobody has collected yet.
      return state !== "" && !state.startsWith("Z");
    },
    resume() {
      for (const key of keys) board.git("config", "--unset", key);
    },
  };
}
