/**
 * The status of sync. Every cycle ends with a write to the board, so the event stream keeps the status
 * current.
 */

import { computed, signal } from "@preact/signals";
import { QueryObserver } from "@tanstack/preact-query";
import { api } from "../api/client";
import { failureOf, SLOW_MS } from "../api/sync";
import type { Destination, SyncStatus } from "../api/types";
import { cache, refresh } from "./cache";
import { allAnswered } from "./commands";

const stored = signal<SyncStatus | null>(null);
/** The last failure, for a board that cannot record it. A board has no file until it has its first ticket. */
const unrecorded = signal<SyncStatus | null>(null);

export const syncStatus = computed(() =>
  stored.value?.triedAt ? stored.value : (unrecorded.value ?? stored.value),
);
export const unpushed = computed(() => new Set(syncStatus.value?.unpushed));
/** A cycle that this page asked for is under way. */
export const syncing = signal(false);
/** That cycle has taken long enough for the page to say what it is waiting for. */
export const waitingForRemote = signal(false);
/** Covers a cancellation that comes before the request has been sent. */
let isCancelled = false;

export function watchSync(): void {
  new QueryObserver(cache, { queryKey: ["sync"], queryFn: api.syncStatus }).subscribe(({ data }) => {
    if (data) stored.value = data;
  });
}

/**
 * Runs a cycle. With a `destination`, it first records that the person agreed to sync there.
 * A cycle that fails still resolves, with the cause in `error`. Null means that it was cancelled.
 */
export async function runCycle(destination?: Destination): Promise<SyncStatus | null> {
  syncing.value = true;
  isCancelled = false;
  const timer = setTimeout(() => {
    waitingForRemote.value = true;
  }, SLOW_MS);
  try {
    await allAnswered();
    if (isCancelled) return null;
    const answer = await (destination ? api.join(destination) : api.sync());
    if (answer.error?.code === "cancelled") return null;
    unrecorded.value = failureOf(answer) ? answer : null;
    // The response may hold a join request that the board has not stored, so the page shows the stored
    // status.
    stored.value = await api.syncStatus();
    cache.setQueryData(["sync"], stored.value);
    return answer;
  } finally {
    clearTimeout(timer);
    waitingForRemote.value = false;
    syncing.value = false;
    refresh();
  }
}

/** Stops the cycle that `runCycle` is waiting for. */
export async function cancelCycle(): Promise<void> {
  isCancelled = true;
  await api.cancelSync();
}
