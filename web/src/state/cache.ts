/**
 * What the server last said. Nothing here expires by time: the event stream says when to read again.
 * A query whose answer never changes opts out of that with `staleTime: "static"`.
 */

import { QueryClient } from "@tanstack/preact-query";

export const cache = new QueryClient({
  defaultOptions: {
    queries: {
      staleTime: Number.POSITIVE_INFINITY,
      gcTime: 30_000,
      retry: false,
      // The server is on this machine, so it answers when the browser believes itself offline.
      networkMode: "always",
    },
  },
});

/** The pause between rounds, so that a flood of writes costs a bounded number of reads. */
const BREATH_MS = 40;

let outdated = false;
let reading = false;
let holds = 0;

async function catchUp(): Promise<void> {
  if (reading) return;
  reading = true;
  while (outdated && holds === 0) {
    // A read already under way may predate the write, so it calls for one more round.
    outdated = cache.isFetching() > 0;
    await cache.invalidateQueries(undefined, { cancelRefetch: false });
    await new Promise((resolve) => setTimeout(resolve, BREATH_MS));
  }
  reading = false;
}

/** Reads everything on screen again. */
export function refresh(): void {
  outdated = true;
  void catchUp();
}

/** Puts reads off until the returned function is called, so that none erases a previewed write. */
export function holdReads(): () => void {
  holds += 1;
  void cache.cancelQueries({ predicate: (query) => query.state.data !== undefined });
  return () => {
    holds -= 1;
    refresh();
  };
}
