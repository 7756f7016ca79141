import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { resolve } from "node:path";

/** The package of `cargo xtask dist` whose name has this part. */
export function packed(part) {
  const folder = process.env.DOSTUFF_DIST ?? "target/dist";
  const name = readdirSync(folder).find((name) => name.includes(part));
  assert.ok(name, `${folder} has no ${part}: run \`cargo xtask dist\`, or set DOSTUFF_DIST`);
  return resolve(folder, name);
}
