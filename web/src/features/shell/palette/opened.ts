import { signal } from "@preact/signals";
import { param, referenceIn } from "../../../state/route";
import { selectedText } from "../../erase";

/** What the palette acts on. */
export interface Subject {
  /** The ticket that was open, was shown in the inbox, or had the focus. */
  reference: string | null;
  /** The text that was selected, or "". */
  selectedText: string;
}

export const opened = signal<Subject | null>(null);

/** Every view draws a ticket as a link to it, with that ticket's controls beside it. */
function focusedTicket(): string | null {
  const link = document.activeElement?.closest("main li")?.querySelector("a[href]");
  return link instanceof HTMLAnchorElement ? new URLSearchParams(link.search).get("ticket") : null;
}

const view = param("view");
const inboxTicket = (): string | null => (view.value === "inbox" ? referenceIn("item") : null);

export function showPalette(): void {
  opened.value = {
    reference: referenceIn("ticket") ?? inboxTicket() ?? focusedTicket(),
    selectedText: selectedText()?.text ?? "",
  };
}
