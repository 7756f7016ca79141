#!/usr/bin/env node
/** Runs the binary in this platform's package. */

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

const { platform, arch } = process;
const name = `dostuff-${platform}-${arch}`;

/** @param {string} cause */
function fail(cause) {
  console.error(
    `error: ${cause}\nhint: install ${name} beside this package, or build dostuff from its source`,
  );
  return process.exit(1);
}

function locate() {
  try {
    return createRequire(import.meta.url).resolve(`${name}/bin/dostuff${platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail("there is no binary for this platform");
  }
}

const child = spawn(locate(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]))
  process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`the binary did not start: ${error.message}`));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));
