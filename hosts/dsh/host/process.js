/** Starting and killing the service's process. */

import { spawn, spawnSync } from "node:child_process";
import { chmodSync, existsSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {import("node:child_process").ChildProcessWithoutNullStreams} Child */

const WINDOWS = process.platform === "win32";
const PROGRAM = WINDOWS ? "dostuff.exe" : "dostuff";
/** The host's environment holds API keys, and the service has no use for them. */
const PASSED_ON = [
  "PATH",
  "SYSTEMROOT",
  "SYSTEMDRIVE",
  "COMSPEC",
  "PATHEXT",
  "TEMP",
  "TMP",
  "DSH_HOME",
  "DSH_SESSION_ID",
];

/**
 * The one in `appRoot`, else the one in the tarball, else the one on the PATH.
 * @param {string} appRoot
 */
export function programIn(appRoot) {
  if (appRoot) return [join(appRoot, "bin", PROGRAM)].find(existsSync) ?? join(appRoot, PROGRAM);
  const own = fileURLToPath(new URL(`../bin/${PROGRAM}`, import.meta.url));
  if (!existsSync(own)) return PROGRAM;
  // A package manager may drop the mode, and nothing runs at install time to restore it.
  if (!WINDOWS && !(statSync(own).mode & 0o100)) chmodSync(own, 0o755);
  return own;
}

/**
 * It ends when its stdin closes, and so when DSH dies.
 * @param {import("./config.js").Config} config
 * @returns {Child}
 */
export function startProcess({ port, dataDir, appRoot }) {
  mkdirSync(dataDir, { recursive: true });
  const env = {
    ...Object.fromEntries(PASSED_ON.map((name) => [name, process.env[name]])),
    TASKBOARD_PORT: String(port),
    TASKBOARD_HOST: "127.0.0.1",
    TASKBOARD_DATA_DIR: dataDir,
    NODE_ENV: "production",
  };
  return spawn(programIn(appRoot), ["serve", "--attached", "--embeddable"], {
    cwd: dataDir,
    env,
    detached: !WINDOWS,
    windowsHide: true,
  });
}

/**
 * With all that it has started. The board loses nothing: a write is on disk before it is answered.
 * @param {Child} child
 */
export function killTree({ pid }) {
  if (pid === undefined) return;
  try {
    if (WINDOWS) spawnSync("taskkill", ["/pid", String(pid), "/T", "/F"]);
    else process.kill(-pid, "SIGKILL");
  } catch {
    // It has ended already.
  }
}
