import { signal } from "@preact/signals";
import type { Attachment, Guid, Redacted } from "../../api/types";

export type EraseStep =
  | { step: "text"; text: string }
  | { step: "attachment"; ticket: Guid; file: Attachment }
  | { step: "done"; redacted: Redacted };

/** What the dialog shows, while it is open. */
export const opened = signal<EraseStep | null>(null);

export function eraseText(text = ""): void {
  opened.value = { step: "text", text };
}

export function eraseAttachment(ticket: Guid, file: Attachment): void {
  opened.value = { step: "attachment", ticket, file };
}

export function close(): void {
  opened.value = null;
}
