/**
 * The address names a ticket by its number, which a sync may hand to another ticket.
 *
 * Invariant: once a parameter has been resolved to a ticket, it keeps that ticket until the user navigates
 * away. The ticket is fetched by its guid from then on, and the address is updated to its new number.
 */

import { useQuery } from "@tanstack/preact-query";
import { useLayoutEffect } from "preact/hooks";
import { cache } from "./cache";
import { detailQuery } from "./queries";
import { params, pin, referenceIn, type TicketParam } from "./route";

export function usePinnedTicket(name: TicketParam) {
  const reference = referenceIn(name);
  const query = useQuery({ ...detailQuery(reference ?? ""), enabled: reference !== null });
  const detail = query.isPlaceholderData ? undefined : query.data;

  useLayoutEffect(() => {
    // A stale response may describe the ticket that had this number before.
    if (!detail || query.isStale || reference === null || reference !== referenceIn(name)) return;
    const { guid, id } = detail.ticket;
    if (reference !== guid) cache.setQueryData(detailQuery(guid).queryKey, detail);
    if (reference !== guid || params.peek().get(name) !== id) pin(name, { guid, id });
  });
  return { detail, error: query.error };
}
