/**
 * The address names a ticket by its number, which a sync may hand to another ticket.
 *
 * Invariant: once a parameter has led to a ticket, it stays with that ticket until the person goes
 * elsewhere. The ticket is read by its guid from then on, and the address takes its new number.
 */

import { useQuery } from "@tanstack/preact-query";
import { useLayoutEffect } from "preact/hooks";
import { cache } from "./cache";
import { detailQuery } from "./queries";
import { params, pin, referenceIn, type TicketParam } from "./route";

export function useFollowing(name: TicketParam) {
  const reference = referenceIn(name);
  const query = useQuery({ ...detailQuery(reference ?? ""), enabled: reference !== null });
  const detail = query.isPlaceholderData ? undefined : query.data;

  useLayoutEffect(() => {
    // An old answer may be about the number's last owner.
    if (!detail || query.isStale || reference === null || reference !== referenceIn(name)) return;
    const { guid, id } = detail.ticket;
    if (reference !== guid) cache.setQueryData(detailQuery(guid).queryKey, detail);
    if (reference !== guid || params.peek().get(name) !== id) pin(name, { guid, id });
  });
  return { detail, error: query.error };
}
