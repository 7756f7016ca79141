/**
 * The ticket that the inbox shows. It is stored by id, so that it stays selected when others enter or
 * leave the list.
 */

import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { hasCode } from "../../platform";
import { usePinnedTicket } from "../../state/pinnedTicket";
import type { Slice } from "../../state/queries";
import { navigate, param } from "../../state/route";
import { itemsOf } from "./items";

const roomForBoth = matchMedia("(min-width: 800px)");
/** The list and the chosen ticket fit side by side. Otherwise the ticket covers the list. */
export const wide = signal(roomForBoth.matches);
roomForBoth.addEventListener("change", ({ matches }) => {
  wide.value = matches;
});

export const selected = param("item");
export const select = (id: string | null) => navigate({ item: id }, { replace: true });

/** When the chosen ticket has been decided, the one that takes its place in the list is chosen. */
export function useSelection(slice: Slice | undefined) {
  const reference = selected.value;
  const { detail, error } = usePinnedTicket("item");
  const cards = slice?.tickets ?? [];
  const offset = slice?.offset ?? 0;
  const index = cards.findIndex(({ id, guid }) => (detail ? guid === detail.ticket.guid : id === reference));
  const lastPlace = useRef(0);
  if (index >= 0) lastPlace.current = offset + index;

  function idNearest(place: number): string | null {
    const clamped = Math.max(0, Math.min(place - offset, cards.length - 1));
    return cards[clamped]?.id ?? null;
  }
  // A ticket that is missing from the loaded slice of a long list may still await a decision.
  const decided = index < 0 && (hasCode(error, "not-found") || (detail && itemsOf(detail).length === 0));
  const needsSelection = reference === null ? wide.value : decided;
  useLayoutEffect(() => {
    if (slice && needsSelection) select(idNearest(lastPlace.current));
  });

  return {
    place: index < 0 ? undefined : offset + index,
    step: (by: 1 | -1) => select(idNearest(lastPlace.current + (reference === null ? 0 : by))),
  };
}
