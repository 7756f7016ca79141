/** The plugin's half that runs in DSH's process. It holds no rule: the service decides. */

import { readFileSync } from "node:fs";
import { readConfig } from "./config.js";
import { makeRoutes } from "./routes.js";
import { Supervisor } from "./supervisor.js";
import { makeTool } from "./tool.js";

/**
 * The part of DSH that is used here.
 * @typedef {{ register(what: object): () => void }} Registry
 * @typedef {object} Context
 * @property {import("./supervisor.js").Logger} logger
 * @property {Registry} tools
 * @property {Registry} skills
 * @property {Registry} webServer
 * @property {(name: string) => any} get
 * @property {(start: () => () => unknown) => void} effect
 * @property {(services: string[], use: (ctx: Context) => void) => void} inject
 */

export const name = "taskboard";
export const inject = ["tools"];

/**
 * @param {Context} ctx
 * @param {Partial<import("./config.js").Config>} [given]
 */
export function apply(ctx, given) {
  const config = readConfig(given);
  // DSH's logger would read a % in the text as a directive.
  const log = (/** @type {"info" | "warn"} */ level) => (/** @type {string} */ text) =>
    ctx.logger[level](text.replaceAll("%", "%%"));
  const service = new Supervisor(config, { info: log("info"), warn: log("warn") });
  ctx.effect(() => {
    if (config.autoStart) void service.start();
    return () => service.stop("disposed");
  });
  ctx.effect(() => ctx.tools.register(makeTool(service, () => ctx.get("approval"))));

  ctx.inject(["webServer"], (ctx) => {
    for (const route of makeRoutes(service)) ctx.effect(() => ctx.webServer.register(route));
  });
  ctx.inject(["skills"], (ctx) => {
    const skill = {
      name,
      description: "Take, report on and file issues on the user's board (任务看板) with the taskboard tool.",
      source: "runtime",
      content: readFileSync(new URL("skill.md", import.meta.url), "utf8"),
    };
    ctx.effect(() => ctx.skills.register(skill));
  });
}
