/** The `taskboard` tool: its schema, and the checks that DSH leaves to it. */

import { Api } from "./api.js";
import { COMMANDS } from "./commands.js";
import { brief } from "./rows.js";

/** @typedef {{ type: string, enum?: string[], items?: object, description?: string }} Parameter */
/** @typedef {{ agent?: { id: string }, callId?: string, signal?: AbortSignal }} Execution */

const NAME = "taskboard";
const MOST_ROWS = 200;
const TEXT = { type: "string" };

/** @type {Record<string, Parameter>} */
const PARAMETERS = {
  command: { ...TEXT, enum: Object.keys(COMMANDS) },
  projectId: TEXT,
  name: TEXT,
  workspacePath: { ...TEXT, description: "Absolute" },
  issueId: { ...TEXT, description: "Identifier or UUID" },
  title: TEXT,
  description: TEXT,
  status: { ...TEXT, enum: ["backlog", "todo", "in_progress", "in_review", "blocked", "done", "canceled"] },
  priority: { ...TEXT, enum: ["none", "urgent", "high", "medium", "low"] },
  labels: { type: "array", items: TEXT, description: "Replaces the set" },
  archived: { ...TEXT, enum: ["true", "false", "all"] },
  query: { ...TEXT, description: "Words to find in the text and comments" },
  limit: { type: "integer", description: `25; at most ${MOST_ROWS}` },
  offset: { type: "integer" },
  body: TEXT,
  reason: TEXT,
  relatedIssueId: TEXT,
  relationType: {
    ...TEXT,
    enum: ["parent", "blocks", "blocked_by", "related"],
    description: "parent makes the related issue the parent",
  },
  ifVersion: { type: "integer", description: "Default: the latest" },
  threadId: { ...TEXT, description: "Default: this session" },
};

const usage = Object.entries(COMMANDS).map(([name, { needs, takes }]) => {
  const optional = takes.filter((name) => name !== "threadId").map((name) => `${name}?`);
  return `${name}(${[...needs, ...optional].join(", ")})`;
});

/**
 * Models send numbers and lists as text, and words in any case.
 * @param {string} name
 * @param {Parameter} parameter
 * @param {unknown} given
 */
function read(name, { type, enum: words }, given) {
  const refuse = (/** @type {string} */ wanted) =>
    new Error(`${name} must be ${wanted}, not ${JSON.stringify(given)}`);
  if (words) {
    const word = String(given).trim().toLowerCase();
    if (!words.includes(word)) throw refuse(`one of ${words.join(", ")}`);
    return word;
  }
  if (type === "integer") {
    if (!/^\d+$/.test(String(given))) throw refuse("a whole number");
    if (name === "limit" && Number(given) > MOST_ROWS) throw refuse(`at most ${MOST_ROWS}`);
    return Number(given);
  }
  if (type === "array") {
    const list = typeof given === "string" && given.startsWith("[") ? JSON.parse(given) : given;
    if (!Array.isArray(list)) throw refuse("a list of texts");
    return list;
  }
  if (typeof given === "object") throw refuse("text");
  return String(given);
}

/** @param {Record<string, unknown>} given */
function readAll(given) {
  /** @type {Record<string, any>} */
  const args = {};
  for (const [name, value] of Object.entries(given ?? {})) {
    const parameter = PARAMETERS[name];
    if (!parameter) throw new Error(`there is no parameter ${JSON.stringify(name)}`);
    const isFiller = value === null || (value === "" && name !== "description");
    if (!isFiller) args[name] = read(name, parameter, value);
  }
  const command = COMMANDS[args.command];
  if (!command) throw new Error(`command must be one of ${Object.keys(COMMANDS).join(", ")}`);
  const missing = command.needs.filter((name) => !(name in args));
  if (missing.length > 0) throw new Error(`${args.command} needs ${missing.join(" and ")}`);
  return { command, args };
}

/**
 * It has no time limit of its own, since it may wait for the user. Each call to the service has one.
 * @param {import("./supervisor.js").Supervisor} service
 * @param {() => { request(question: object): Promise<string> } | undefined} approval
 */
export function makeTool(service, approval) {
  return {
    name: NAME,
    description:
      "The issue board that you share with the user. Load the taskboard skill before you work on an issue. " +
      `issue_claim takes the next ready one. Commands: ${usage.join("; ")}.`,
    parameters: { type: "object", properties: PARAMETERS, required: ["command"] },
    output: {
      schema: { type: "object" },
      render: (
        /** @type {unknown} */ _,
        /** @type {{ summary: string, result: object }} */ { summary, result },
      ) => [{ type: "text", text: `${summary}\n${brief(result)}` }],
    },
    isConcurrencySafe: (/** @type {{ command: string }} */ args) => Boolean(COMMANDS[args?.command]?.reads),

    /**
     * @param {Record<string, unknown>} given
     * @param {Execution} execution
     */
    async execute(given, { agent, callId, signal }) {
      const { command, args } = readAll(given);
      const session = () => {
        const id = args.threadId || agent?.id || process.env.DSH_SESSION_ID;
        if (!id) throw new Error("this write has no session to be attributed to; give threadId");
        return id;
      };
      const ask = async (/** @type {string} */ reason) =>
        (agent && (await approval()?.request({ agent, toolName: NAME, callId, reason, signal }))) ||
        "unavailable";
      return {
        ok: true,
        command: args.command,
        ...(await command.run({ args, api: new Api(service, signal), session, ask })),
      };
    },
  };
}
