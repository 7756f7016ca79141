import { useLayoutEffect, useRef } from "preact/hooks";
import { closeTicket } from "../../state/route";
import { TicketDetail } from "../detail";
import { t } from "./messages";

/** The open ticket, over the right edge of the view, which stays usable beside it. */
export function TicketPanel({ reference }: { reference: string }) {
  const ref = useRef<HTMLElement>(null);
  useLayoutEffect(() => ref.current?.focus({ preventScroll: true }), []);
  return (
    <aside ref={ref} class="ticket-panel" aria-label={t.ticket} tabIndex={-1} data-arrows-scroll>
      <TicketDetail reference={reference} onClose={closeTicket} />
    </aside>
  );
}
