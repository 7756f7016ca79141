/** The row that the keyboard acts on, and the keys and clicks that move it and select from it. */

import { useSignal } from "@preact/signals";
import type { Virtualizer } from "@tanstack/virtual-core";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Card } from "../../api/types";
import { useShortcuts } from "../../shortcuts/bindings";
import type { Slice } from "../../state/queries";
import { openTicket, openTicketRef } from "../../state/route";
import { selection, setSelected, toggleSelected } from "../../ticket/selection";
import { selectRange } from "./selection";

export type Cursor = ReturnType<typeof useCursor>;

export function useCursor(slice: Slice | undefined, virtualizer: Virtualizer<HTMLElement, HTMLElement>) {
  const guid = useSignal<string | null>(null);
  /** When true, the row under the cursor takes the focus and resets this. */
  const focusRequested = useSignal(false);
  /** Where the cursor was last seen: its card may since have left the list, or the loaded pages. */
  const lastIndex = useRef<number | null>(null);
  /** Where a Shift+Click selects from. */
  const anchor = useRef<{ guid: string; index: number } | null>(null);

  const cardAt = (index: number) => slice?.tickets[index - slice.offset];
  function indexOf(wanted: string | null): number | null {
    const found = slice?.tickets.findIndex((card) => card.guid === wanted) ?? -1;
    return slice && found >= 0 ? slice.offset + found : null;
  }
  lastIndex.current = indexOf(guid.value) ?? lastIndex.current;
  const current = () => slice?.tickets.find((card) => card.guid === guid.value);

  const opened = slice?.tickets.find(({ id }) => id === openTicketRef.value)?.guid;
  useLayoutEffect(() => {
    if (opened) guid.value = opened;
  }, [opened, guid]);

  function target(by: 1 | -1): number {
    const at = indexOf(guid.value);
    if (at !== null) return at + by;
    // The row below a card that has gone now lies in its place.
    const near = lastIndex.current === null ? -1 : lastIndex.current + Math.min(by, 0);
    return cardAt(near) ? near : (virtualizer.range?.startIndex ?? 0);
  }

  function step(by: 1 | -1): Card | undefined {
    const index = target(by);
    const card = cardAt(index);
    if (!card) return undefined;
    guid.value = card.guid;
    focusRequested.value = true;
    virtualizer.scrollToIndex(index);
    if (openTicketRef.value) openTicket(card.id);
    return card;
  }

  /** Extends the selection by one row. Moving back onto a selected row deselects the previous row instead. */
  function extend(by: 1 | -1): void {
    const from = current();
    const to = step(by);
    if (from && to && selection.value.has(from.guid) && selection.value.has(to.guid)) {
      setSelected([from], false);
    } else {
      const cards = [from, to].filter((card) => card !== undefined);
      setSelected(cards, true);
    }
  }

  function pick(card: Card, asRange: boolean): void {
    const index = indexOf(card.guid);
    if (!slice || index === null) return;
    const from = selection.value.size > 0 ? anchor.current : null;
    if (asRange && from) void selectRange(slice, indexOf(from.guid) ?? from.index, index);
    else toggleSelected(card);
    anchor.current = { guid: card.guid, index };
    guid.value = card.guid;
  }

  useShortcuts({
    next: () => step(1),
    previous: () => step(-1),
    selectDown: () => extend(1),
    selectUp: () => extend(-1),
    select() {
      const card = current() ?? step(1);
      if (card) pick(card, false);
    },
    selectAll() {
      if (slice && slice.count > 0) void selectRange(slice, 0, slice.count - 1);
    },
  });

  return { guid, focusRequested, pick };
}
