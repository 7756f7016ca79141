import { signal } from "@preact/signals";
import { referenceIn } from "../../../state/route";

/** While the palette is open, the ticket that it acts on. */
export const opened = signal<{ reference: string | null } | null>(null);

/** Every view draws a ticket as a link to it, with that ticket's controls beside it. */
function focusedTicket(): string | null {
  const link = document.activeElement?.closest("main li")?.querySelector("a[href]");
  return link instanceof HTMLAnchorElement ? new URLSearchParams(link.search).get("ticket") : null;
}

export function showPalette(): void {
  opened.value = { reference: referenceIn("ticket") ?? focusedTicket() };
}
