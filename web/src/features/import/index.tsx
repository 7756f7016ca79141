import { signal } from "@preact/signals";
import { Import } from "lucide-preact";
import { lazy } from "../../common/lazy";
import { notice } from "../../state/session";
import { Button } from "../../ui/Button";
import { t as ui } from "../../ui/messages";
import { Notice, WithCode } from "../../ui/Notice";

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

export function TakeoverNotice() {
  if (!notice.value) return null;
  const dismiss = () => {
    notice.value = null;
  };
  return (
    <Notice icon={Import} tone="info" class="standing">
      <p>
        <WithCode text={notice.value} />
      </p>
      <Button onClick={dismiss}>{ui.close}</Button>
    </Notice>
  );
}
