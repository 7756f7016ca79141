import { signal } from "@preact/signals";
import { lazy } from "../../common/lazy";

const ImportDialog = lazy(async () => (await import("./ImportDialog")).ImportDialog);

const open = signal<{ file?: File } | null>(null);

export function startImport(): void {
  open.value = {};
}

/** Opens the import dialog for a file that was dropped outside any drop target. */
export function importDroppedFile(file: File): void {
  if (open.value || !document.querySelector("dialog[open]")) open.value = { file };
}

function close(): void {
  open.value = null;
}

export const ImportForm = () =>
  open.value ? <ImportDialog dropped={open.value.file} onClose={close} /> : null;
