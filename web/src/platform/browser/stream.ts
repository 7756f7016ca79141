/**
 * One event stream for all of a board's tabs.
 *
 * A browser opens six connections to a server at most, so a stream per tab would freeze the seventh.
 * The tab that holds the lock listens and relays; when it closes, the next one takes over.
 */

import type { Changed } from "../../api/types";
import { hasCode, type StreamEvent } from "..";
import { send } from "./http";
import { currentToken } from "./signIn";

const NAME = "dostuff:events";
const RETRY_MS = 1000;

type Listener = (event: StreamEvent) => void;

/**
 * Resolves when the server ends the stream. It uses `fetch`, since an `EventSource` cannot send the token.
 */
async function readEvents(onChange: (changed: Changed) => void): Promise<void> {
  const { body } = await send("GET", "/v1/events", undefined, await currentToken());
  if (!body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      if (line.startsWith("data:")) onChange(JSON.parse(line.slice("data:".length)));
    }
  }
}

/** Never resolves: it connects again whenever the stream ends. */
async function stayConnected(emit: Listener): Promise<never> {
  let wasRefused = false;
  while (true) {
    const failure: unknown = await readEvents((changed) => emit({ kind: "changed", changed })).catch(
      (error) => error,
    );
    const isRefused = hasCode(failure, "other-user");
    // A refusal does not mean that the server is gone. The page refetches once, and shows the error
    // that it gets.
    if (!isRefused) emit({ kind: "lost" });
    else if (!wasRefused) emit({ kind: "changed", changed: { tickets: null } });
    wasRefused = isRefused;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
}

export function listenToStream(listener: Listener): void {
  if (!navigator.locks) {
    void stayConnected(listener);
    return;
  }
  const tabs = new BroadcastChannel(NAME);
  tabs.onmessage = ({ data }) => listener(data);
  void navigator.locks.request(NAME, () =>
    stayConnected((event) => {
      listener(event);
      tabs.postMessage(event);
    }),
  );
}
