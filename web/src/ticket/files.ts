import { formatBytes } from "../i18n/format";
import { showToast } from "../state/toasts";
import { type UploadOptions, upload } from "../state/uploads";
import { t } from "./messages";

/** The server's limit, repeated here only to spare the upload. */
export const MAX_FILE_BYTES = 25 * 2 ** 20;

/** Says which files are too large, and returns the others. */
export function withinLimit(files: File[]): File[] {
  for (const { name } of files.filter(({ size }) => size > MAX_FILE_BYTES)) {
    showToast({ text: t.tooLarge(name, formatBytes(MAX_FILE_BYTES)), hint: t.tooLargeHint, tone: "error" });
  }
  return files.filter(({ size }) => size <= MAX_FILE_BYTES);
}

export function attachAll(guid: string, files: File[], options?: UploadOptions): Promise<void> {
  return upload(guid, withinLimit(files), options);
}
