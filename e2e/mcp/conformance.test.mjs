/** The scenarios of the official conformance suite that fit any server. The rest expect its sample tools. */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { startBoard } from "../support/board.mjs";

const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "resources-list",
  "prompts-list",
  "dns-rebinding-protection",
];
const SUITE = fileURLToPath(import.meta.resolve("@modelcontextprotocol/conformance/dist/index.js"));

const isRecent = Number.parseInt(process.versions.node, 10) >= 22;
const node = process.env.DOSTUFF_NODE_24 ?? (isRecent && process.execPath);
const skip = !node && "the suite needs Node 22 or later; set DOSTUFF_NODE_24 to the path of one";

for (const scenario of SCENARIOS) {
  test(`conformance: ${scenario}`, { skip }, async (t) => {
    const board = await startBoard(t);
    const args = [SUITE, "server", "--url", `${board.url}/mcp`, "--scenario", scenario];
    const options = { cwd: board.workspace, env: board.env, encoding: "utf8", timeout: 120_000 };
    const { status, stdout, stderr } = spawnSync(node, args, options);
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/);
  });
}
