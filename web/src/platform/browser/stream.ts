/**
 * One event stream for all of a board's tabs.
 *
 * A browser opens six connections to a server at most, so a stream per tab would freeze the seventh.
 * The tab that holds the lock listens and relays; when it closes, the next one takes over.
 */

import type { StreamEvent } from "..";

const NAME = "dostuff:events";
const RETRY_MS = 1000;

type Listener = (event: StreamEvent) => void;

function connect(emit: Listener): void {
  const source = new EventSource("/v1/events");
  source.onmessage = ({ data }) => emit({ kind: "changed", changed: JSON.parse(data) });
  // The built-in retry is slow, and gives up for good after an HTTP error.
  source.onerror = () => {
    source.close();
    emit({ kind: "lost" });
    setTimeout(() => connect(emit), RETRY_MS);
  };
}

export function listenToStream(listener: Listener): void {
  if (!navigator.locks) {
    connect(listener);
    return;
  }
  const tabs = new BroadcastChannel(NAME);
  tabs.onmessage = ({ data }) => listener(data);
  void navigator.locks.request(NAME, () => {
    connect((event) => {
      listener(event);
      tabs.postMessage(event);
    });
    return new Promise<never>(() => {});
  });
}
