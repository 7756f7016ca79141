/** Whether the notice about a failing sync shows. The sync button stays red even after it is dismissed. */

import { computed } from "@preact/signals";
import { failureOf } from "../../api/sync";
import { session } from "../../state/session";
import { storedSignal } from "../../state/stored";
import { syncStatus } from "../../state/sync";

const dismissed = storedSignal<string>("sync-failure-dismissed", "");

/** Retries that fail in the same way share an id. Another cause, or a success in between, gives a new one. */
const failureId = computed(() =>
  JSON.stringify([session.value.root, syncStatus.value?.error?.code, syncStatus.value?.syncedAt]),
);

export const shownFailure = computed(() => {
  const status = syncStatus.value;
  return status?.inRepository && dismissed.value !== failureId.value ? failureOf(status) : null;
});

export function dismissFailure(): void {
  dismissed.value = failureId.value;
}
