/** Calls to the service. */

import { readFile } from "node:fs/promises";
import { join } from "node:path";

const PATIENCE_MS = 30_000;

export class Refused extends Error {
  /**
   * @param {string} call
   * @param {number} status
   * @param {{ code?: string, message?: string, hint?: string, details?: Record<string, unknown> }} error
   */
  constructor(call, status, { code = "UNKNOWN", message = "no reason was given", hint, details = {} }) {
    const loud = code.toUpperCase().replaceAll("-", "_");
    super(`taskboard ${loud} (HTTP ${status}) on ${call}: ${message}${hint ? `; ${hint}` : ""}`);
    this.code = loud;
    this.reason = message;
    this.details = details;
  }
}

/** @param {string} id */
export const taskPath = (id) => `/api/tasks/${encodeURIComponent(id)}`;

export class Api {
  /**
   * @param {import("./supervisor.js").Supervisor} service
   * @param {AbortSignal} [signal]
   */
  constructor(service, signal) {
    this.service = service;
    this.signal = signal;
  }

  /**
   * With an agent's rights, unless `headers` has the key.
   * @param {string} method
   * @param {string} path
   * @param {object} [body]
   * @param {Record<string, string>} [headers]
   * @returns {Promise<any>}
   */
  async call(method, path, body, headers) {
    await this.service.ready();
    const call = `${method} ${path}`;
    const response = await fetch(this.service.origin + path, {
      method,
      headers: { "Content-Type": "application/json", "X-Taskboard-Client": "taskctl", ...headers },
      body: body && JSON.stringify(body),
      signal: AbortSignal.any([AbortSignal.timeout(PATIENCE_MS), ...(this.signal ? [this.signal] : [])]),
    }).catch((error) => {
      throw new Error(
        `the taskboard service did not answer ${call} (${error.message}); read the issue before you repeat a write`,
      );
    });
    const answer = await response.json().catch(() => ({}));
    if (!response.ok) throw new Refused(call, response.status, answer.error ?? {});
    return answer;
  }

  /**
   * @param {string} id
   * @returns {Promise<import("./rows.js").Task>}
   */
  async task(id) {
    return (await this.call("GET", taskPath(id))).task;
  }

  /**
   * One of dostuff's own commands, which Taskboard's routes lack.
   * @param {string} session
   * @param {object} command
   */
  command(session, command) {
    return this.call("POST", "/v1/commands", command, {
      "X-DoStuff-Agent": Buffer.from(session).toString("latin1"),
    });
  }

  /**
   * Only for what the user has just asked for in DSH's own interface.
   * @param {string} path
   * @param {object} body
   */
  async asPerson(path, body) {
    const key = await readFile(join(this.service.config.dataDir, "key"), "utf8").catch(() => "");
    return this.call("POST", path, body, { Authorization: `Bearer ${key.trim()}` });
  }
}
