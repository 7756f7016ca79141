import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";

/** Only a failing test waits this long. */
export const PATIENCE_MS = 20_000;

/** Reads until the value is the expected one. */
export async function eventually(read, expected) {
  const deadline = Date.now() + PATIENCE_MS;
  let value = await read();
  while (!isDeepStrictEqual(value, expected) && Date.now() < deadline) {
    await sleep(25);
    value = await read();
  }
  assert.deepEqual(value, expected);
}
