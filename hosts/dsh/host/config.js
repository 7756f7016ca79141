/** The plugin's five settings. A profile replaces them all at once, so the defaults are here. */

import { homedir } from "node:os";
import { join, resolve } from "node:path";

/**
 * @typedef {object} Config
 * @property {number} port
 * @property {string} dataDir
 * @property {boolean} autoStart
 * @property {number} restartBackoffMs
 * @property {string} appRoot A folder with another binary, or empty.
 */

const DEFAULTS = { port: 47823, dataDir: "", autoStart: true, restartBackoffMs: 3000, appRoot: "" };

/** @param {string} path */
const absolute = (path) => resolve(path.replace(/^~(?=$|[/\\])/, homedir()));

/**
 * @param {Partial<Config> | undefined} given
 * @returns {Config}
 */
export function readConfig(given) {
  const config = {
    ...DEFAULTS,
    ...Object.fromEntries(Object.entries(given ?? {}).filter(([, value]) => value !== null)),
  };
  for (const [key, standard] of Object.entries(DEFAULTS)) {
    const value = Reflect.get(config, key);
    if (typeof value !== typeof standard)
      throw new Error(`taskboard: ${key} must be a ${typeof standard}, not ${JSON.stringify(value)}`);
  }
  if (!Number.isInteger(config.port) || config.port < 1 || config.port > 65535)
    throw new Error("taskboard: port must be from 1 to 65535");
  const dataDir = absolute(config.dataDir || join(process.env.DSH_HOME || "~/.dsh", "taskboard/data"));
  return { ...config, dataDir, appRoot: config.appRoot && absolute(config.appRoot) };
}
