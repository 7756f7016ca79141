/**
 * The files of the ticket being written. Each is stored before it is shown, so what is shown survives a
 * reload.
 */

import { signal } from "@preact/signals";
import { loadFiles, storeFiles } from "../../platform/fileStorage";
import { draftKey } from "../../state/drafts";
import { showToast } from "../../state/toasts";
import { withinLimit } from "../../ticket/files";
import { t } from "./messages";

export const files = signal<File[]>([]);

const key = () => draftKey("new-ticket");
let queue: Promise<void> | undefined;

/** Resolves once the stored files are loaded and all pending changes are applied to `files`. */
export function filesReady(): Promise<void> {
  queue ??= loadFiles(key()).then((stored) => {
    files.value = stored;
  });
  return queue;
}

function update(change: (staged: File[]) => File[]): Promise<void> {
  queue = filesReady().then(async () => {
    const next = change(files.value);
    const kept = await storeFiles(key(), next);
    if (!kept && next.length > files.value.length) showToast({ text: t.notKept, tone: "warning" });
    files.value = next;
  });
  return queue;
}

export const stage = (more: File[]) => update((staged) => [...staged, ...withinLimit(more)]);

export const unstage = (gone: File[]) => update((staged) => staged.filter((file) => !gone.includes(file)));

/** Removes each staged file for whose name or content `holds` is true. */
export async function unstageHolding(holds: (text: string) => boolean): Promise<void> {
  await filesReady();
  for (const file of files.value) {
    const content = await file.text().catch(() => "");
    if (holds(file.name) || holds(content)) await unstage([file]);
  }
}
