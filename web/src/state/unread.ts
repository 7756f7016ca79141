/** Which tickets have changed since this browser last showed or wrote them. */

import { computed, signal } from "@preact/signals";
import type { Card, Guid, Time } from "../api/types";
import { load, store } from "../platform/storage";
import { session } from "./session";

type Version = Pick<Card, "guid" | "updatedAt">;

/** All that is older than `since` counts as seen. */
type Seen = { since: Time; tickets: Record<Guid, Time> };

const MOST = 2000;

const key = () => `seen:${session.peek().root}`;
const firstVisit = new Date().toISOString();

/** The storage is the one copy, so that tabs agree. This counts its changes. */
const revision = signal(0);
addEventListener("storage", (event) => {
  if (event.key?.includes(":seen:")) revision.value += 1;
});

const seen = computed((): Seen => {
  revision.value;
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
  const news = versions.filter(isUnread).map(({ guid, updatedAt }) => [guid, updatedAt] as const);
  if (news.length === 0) return;
  const { since, tickets } = seen.value;
  const all = Object.entries({ ...tickets, ...Object.fromEntries(news) }).sort(([, a], [, b]) =>
    b.localeCompare(a),
  );
  store(key(), { since: all[MOST]?.[1] ?? since, tickets: Object.fromEntries(all.slice(0, MOST)) });
  revision.value += 1;
}
