/** Which tickets have changed since this browser last showed or wrote them. */

import { computed, signal } from "@preact/signals";
import type { Card, Guid, Time } from "../api/types";
import { load, store } from "../platform/storage";
import { session } from "./session";

type Version = Pick<Card, "guid" | "updatedAt">;

/** All that is older than `since` counts as seen. */
type Seen = { since: Time; tickets: Record<Guid, Time> };

const MAX_ENTRIES = 2000;

const key = () => `seen:${session.peek().root}`;
const firstVisit = new Date().toISOString();

/**
 * Counts changes to the stored value. The value itself lives only in localStorage, so that all tabs agree.
 */
const revision = signal(0);
addEventListener("storage", (event) => {
  if (event.key?.includes(":seen:")) revision.value += 1;
});

const seen = computed((): Seen => {
  // Reading the value subscribes this computation to it.
  void revision.value;
  const stored = load<Seen>(key());
  if (stored) return stored;
  const fresh = { since: firstVisit, tickets: {} };
  store(key(), fresh);
  return fresh;
});

export function isUnread({ guid, updatedAt }: Version): boolean {
  const { since, tickets } = seen.value;
  return updatedAt > since && updatedAt > (tickets[guid] ?? "");
}

export function markSeen(versions: Version[]): void {
  const newlySeen = versions.filter(isUnread).map(({ guid, updatedAt }) => [guid, updatedAt] as const);
  if (newlySeen.length === 0) return;
  const { since, tickets } = seen.value;
  const merged = { ...tickets, ...Object.fromEntries(newlySeen) };
  const newestFirst = Object.entries(merged).sort(([, a], [, b]) => b.localeCompare(a));
  // Entries over the limit are dropped. Moving `since` forward keeps them counted as seen.
  const newestDropped = newestFirst[MAX_ENTRIES]?.[1];
  store(key(), {
    since: newestDropped ?? since,
    tickets: Object.fromEntries(newestFirst.slice(0, MAX_ENTRIES)),
  });
  revision.value += 1;
}
