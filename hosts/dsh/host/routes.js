/** What the plugin serves on DSH's own origin, where DSH itself checks nothing. */

import { json } from "node:stream/consumers";
import { Api, Refused, taskPath } from "./api.js";

/** @typedef {import("node:http").IncomingMessage} Request */
/** @typedef {[status: number, body: object]} Answer */

const MOST_BYTES = 65_536;

/** @type {(status: number, error: string) => Answer} */
const refuse = (status, error) => [status, { ok: false, error }];

/**
 * A page that has rebound its own name to this machine still sends that name.
 * @param {Request} request
 */
const isOwnPage = ({ headers: { origin, host = "" } }) =>
  /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && origin === `http://${host}`;

/**
 * @param {string} name
 * @param {string[]} methods
 * @param {(request: Request) => Promise<Answer>} answer
 */
const route = (name, methods, answer) => ({
  kind: "exact",
  path: `/plugins/taskboard/${name}`,
  /** @type {import("node:http").RequestListener} */
  async handler(request, response) {
    const [status, body] = methods.includes(request.method ?? "")
      ? await answer(request).catch((error) => refuse(error instanceof Refused ? 502 : 500, error.message))
      : refuse(405, `use ${methods.join(" or ")}`);
    response.writeHead(status, {
      "Content-Type": "application/json",
      "Cache-Control": "no-store",
      Allow: methods.join(", "),
    });
    response.end(JSON.stringify(body));
  },
});

/** @param {import("./supervisor.js").Supervisor} service */
export function makeRoutes(service) {
  const api = new Api(service);
  const state = () => ({ ok: true, port: service.config.port, status: service.status });
  return [
    route("config.json", ["GET", "HEAD"], async () => [200, state()]),

    route("bind-task", ["POST"], async (request) => {
      if (request.headers.origin && new URL(request.headers.origin).host !== request.headers.host)
        return refuse(403, "other sites may not call this");
      if (!(Number(request.headers["content-length"]) <= MOST_BYTES))
        return refuse(400, `send a Content-Length of at most ${MOST_BYTES}`);
      const { taskId, threadId } = Object(await json(request).catch(() => ({})));
      if (![taskId, threadId].every((id) => id && typeof id === "string"))
        return refuse(400, "give taskId and threadId");
      const { status, version } = await api.task(taskId);
      return [200, await api.call("POST", `${taskPath(taskId)}/move`, { status, version, threadId })];
    }),

    // The panel's way in. With `start`, it first starts a service that is not running.
    route("sign-in", ["POST"], async (request) => {
      if (!isOwnPage(request) || request.headers["sec-fetch-site"] !== "same-origin")
        return refuse(403, "only DSH's own page, on this machine, is signed in");
      if (request.url?.endsWith("?start")) await service.start();
      await service.settled();
      // A service that was adopted may be another board's, or Taskboard's own.
      const { code } = service.isUp ? await api.asPerson("/v1/sign-in-codes", {}).catch(() => ({})) : {};
      return [200, { ...state(), code, cause: service.cause }];
    }),
  ];
}
