import { RefreshCw } from "lucide-preact";
import { ApiError } from "../../platform";
import { runCycle, syncing, syncStatus } from "../../state/sync";
import { showError, showToast } from "../../state/toasts";
import type { MenuItem } from "../../ui/Menu";
import { t } from "./messages";

/** `quiet` is for a place that shows the outcome itself. */
export async function syncNow({ quiet = false } = {}): Promise<void> {
  if (syncing.value) return;
  const status = await runCycle().catch(showError);
  if (!status || quiet) return;
  if (status.error) showError(new ApiError(status.error));
  else showToast({ text: t.syncedWith(status.remote), hint: status.enabled ? null : t.turnOn });
}

export const syncItems = (): MenuItem[] =>
  syncStatus.value?.inRepository ? [{ label: t.syncNow, icon: <RefreshCw />, select: () => syncNow() }] : [];
