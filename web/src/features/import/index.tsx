import { signal } from "@preact/signals";
import { lazy } from "../../ui/lazy";

const ImportDialog = lazy(async () => (await import("./ImportDialog")).ImportDialog);

const open = signal(false);

export function startImport(): void {
  open.value = true;
}

function close(): void {
  open.value = false;
}

export const ImportForm = () => (open.value ? <ImportDialog onClose={close} /> : null);
