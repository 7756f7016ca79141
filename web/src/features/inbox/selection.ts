/**
 * The ticket that the inbox shows. It is stored by id, so that it stays selected when others enter or
 * leave the list.
 *
 * Invariant: only the person moves the selection. A ticket that somebody else takes out of the list stays
 * selected.
 */

import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Card } from "../../api/types";
import { hasCode } from "../../platform";
import { usePinnedTicket } from "../../state/pinnedTicket";
import type { Slice } from "../../state/queries";
import { navigate, param } from "../../state/route";

const roomForBoth = matchMedia("(min-width: 800px)");
/** The list and the chosen ticket fit side by side. Otherwise the ticket covers the list. */
export const wide = signal(roomForBoth.matches);
roomForBoth.addEventListener("change", ({ matches }) => {
  wide.value = matches;
});

export const selected = param("item");
export const select = (id: string | null) => navigate({ item: id }, { replace: true });

export function useSelection(slice: Slice | undefined) {
  const reference = selected.value;
  const { detail, error } = usePinnedTicket("item");
  const cards = slice?.tickets ?? [];
  const offset = slice?.offset ?? 0;
  const index = cards.findIndex(({ id, guid }) => (detail ? guid === detail.ticket.guid : id === reference));
  const ticket = reference === null ? undefined : (detail?.ticket ?? cards[index]);
  const lastPlace = useRef(0);
  if (index >= 0) lastPlace.current = offset + index;

  function idNearest(place: number, among: Card[] = cards): string | null {
    const clamped = Math.max(0, Math.min(place - offset, among.length - 1));
    return among[clamped]?.id ?? null;
  }

  const needsSelection = reference === null ? wide.value : !ticket && hasCode(error, "not-found");
  useLayoutEffect(() => {
    if (slice && needsSelection) select(idNearest(lastPlace.current));
  });

  function step(by: 1 | -1): void {
    // If the selected ticket has left the list, the next one already stands in its place.
    const isInPlace = reference === null || (index < 0 && by > 0);
    const id = idNearest(lastPlace.current + (isInPlace ? 0 : by));
    if (id) select(id);
  }

  return {
    ticket,
    place: index < 0 ? undefined : offset + index,
    /** In a long list, a ticket that is not in the loaded slice may still await a decision. */
    hasLeftList: ticket !== undefined && index < 0 && slice?.count === cards.length,
    step,
    /** Selects the ticket that takes the place of the selected one. */
    advance: () =>
      select(
        idNearest(
          lastPlace.current,
          cards.filter(({ guid }) => guid !== ticket?.guid),
        ),
      ),
  };
}
