import { formatBytes } from "../i18n/format";
import { upload } from "../state/commands";
import { showToast } from "../state/toasts";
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

export async function attachAll(guid: string, files: File[]): Promise<void> {
  for (const file of withinLimit(files)) await upload(guid, file);
}
