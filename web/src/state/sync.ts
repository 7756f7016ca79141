/** How sync stands. Every cycle ends in a write to the board, so the event stream keeps this current. */

import { computed, signal } from "@preact/signals";
import { QueryObserver } from "@tanstack/preact-query";
import { api } from "../api/client";
import type { SyncStatus } from "../api/types";
import { cache, refresh } from "./cache";
import { allAnswered } from "./commands";

const stored = signal<SyncStatus | null>(null);
/** Until its first ticket a board has no file, and so nowhere to note a failure. */
const unrecorded = signal<SyncStatus | null>(null);

export const syncStatus = computed(() =>
  stored.value?.triedAt ? stored.value : (unrecorded.value ?? stored.value),
);
export const unpushed = computed(() => new Set(syncStatus.value?.unpushed));
/** A cycle that this page asked for is under way. */
export const syncing = signal(false);

export function watchSync(): void {
  new QueryObserver(cache, { queryKey: ["sync"], queryFn: api.syncStatus }).subscribe(({ data }) => {
    if (data) stored.value = data;
  });
}

/** A cycle that fails still resolves, with the cause in `error`. */
export async function runCycle(): Promise<SyncStatus> {
  syncing.value = true;
  try {
    await allAnswered();
    const status = await api.sync();
    unrecorded.value = status.error ? status : null;
    stored.value = status;
    cache.setQueryData(["sync"], status);
    return status;
  } finally {
    syncing.value = false;
    refresh();
  }
}
