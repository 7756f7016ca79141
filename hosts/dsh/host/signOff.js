/** In a guarded project an agent's `done` or `canceled` is a request, and the user answers it. */

import { taskPath } from "./api.js";
import { headline } from "./rows.js";

/** @typedef {(reason: string) => Promise<string>} Ask Resolves to the outcome of DSH's approval prompt. */

/**
 * A refusal at the prompt leaves the request in the inbox, since one of DSH's presets refuses unasked.
 * @param {import("./commands.js").Call} call
 * @param {string} id
 * @param {string} status
 */
export async function requestSignOff({ api, session, ask }, id, status) {
  const target = status === "done" ? "Complete" : "Closed";
  const { id: guid, identifier, title, version, status: now } = await api.task(id);
  if (target === "Complete" && now !== "in_review") {
    await api.call("POST", `${taskPath(guid)}/move`, { version, status: "in_review", threadId: session() });
  }
  const [asked] = (await api.command(session(), { op: "request", ticket: guid, target })).tickets;

  const outcome = await ask(`${target === "Complete" ? "Accept" : "Cancel"} ${identifier}: ${title}`);
  if (outcome === "allowed-once") {
    const { request } = (await api.call("GET", `/v1/tickets/${guid}`)).ticket;
    // It may have been answered on the board meanwhile, or replaced by another.
    if (request?.at === asked.request.at)
      await api.asPerson("/v1/commands", { op: "decide", tickets: [guid], verdict: "approved" });
  }
  const task = await api.task(guid);
  const waits = outcome === "rejected" ? "not allowed at the prompt" : "the user has not answered";
  const said =
    task.status === status
      ? "accepted by the user"
      : `${waits}; the request waits in the inbox, so do not repeat it`;
  return {
    summary: `${headline(task)}: ${said}`,
    result: { task, signOff: task.status === status ? "approved" : "pending" },
  };
}
