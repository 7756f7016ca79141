import "./palette.css";
import { signal } from "@preact/signals";
import { shortcutNames } from "../../shortcuts/keymap";
import { onKeys } from "../../shortcuts/keys";
import { referenceIn } from "../../state/route";
import { Dialog } from "../../ui/Dialog";
import { lazy } from "../../ui/lazy";

const Finder = lazy(async () => (await import("./Finder")).Finder);

/** While the palette is open, the ticket that it acts on. */
const opened = signal<{ reference: string | null } | null>(null);

/** Every view draws a ticket as a link to it, with that ticket's controls beside it. */
function focusedTicket(): string | null {
  const link = document.activeElement?.closest("main li")?.querySelector("a[href]");
  return link instanceof HTMLAnchorElement ? new URLSearchParams(link.search).get("ticket") : null;
}

export function showPalette(): void {
  opened.value = { reference: referenceIn("ticket") ?? focusedTicket() };
}

function close(): void {
  opened.value = null;
}

/** The dialog opens before its contents have loaded, so that keys typed into it never reach the view. */
export function Palette() {
  if (!opened.value) return null;
  return (
    <Dialog
      label={shortcutNames.palette}
      class="palette"
      onClose={close}
      onKeyDown={onKeys({ "mod+k": close })}
    >
      <Finder reference={opened.value.reference} onClose={close} />
    </Dialog>
  );
}
