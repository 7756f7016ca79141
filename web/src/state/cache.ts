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
const breathe = () => new Promise((resolve) => setTimeout(resolve, BREATH_MS));

let outdated = false;
let reading = false;
let holds = 0;

async function catchUp(): Promise<void> {
  if (reading) return;
  reading = true;
  while (outdated && holds === 0) {
    outdated = false;
    // A read under way may predate the write, so it cannot stand in for a new one. Letting it land first
    // also keeps the stream's opening event out of the way of the page's first cards.
    const underWay = cache.getQueryCache().findAll({ fetchStatus: "fetching" });
    if (underWay.length > 0) await Promise.allSettled(underWay.map(({ promise }) => promise)).then(breathe);
    if (holds > 0) break;
    await cache.invalidateQueries(undefined, { cancelRefetch: false });
    await breathe();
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
