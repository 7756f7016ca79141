import { useSignal } from "@preact/signals";

/** Props that make an element take dropped and pasted files. It has `data-dropping` while they hover. */
export function useFileDrop(onFiles: (files: File[]) => void) {
  const hovering = useSignal(false);
  const take = (event: Event, data: DataTransfer | null) => {
    hovering.value = false;
    if (!data?.files.length) return;
    event.preventDefault();
    onFiles([...data.files]);
  };

  return {
    "data-dropping": hovering.value || undefined,
    onDragOver(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      hovering.value = true;
    },
    onDragLeave() {
      hovering.value = false;
    },
    onDrop: (event: DragEvent) => take(event, event.dataTransfer),
    onPaste(event: ClipboardEvent) {
      // Office programs copy a picture of the text along with it, and it is the text that is meant.
      const types = event.clipboardData?.types ?? [];
      if (!(types.includes("text/plain") && types.includes("text/html"))) take(event, event.clipboardData);
    },
  };
}
