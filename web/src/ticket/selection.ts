/**
 * The tickets that are selected for a bulk action, in the list or from the command palette.
 * Whole cards are stored, because most of them may be outside the loaded pages.
 */

import { signal } from "@preact/signals";
import type { Card } from "../api/types";

export const selection = signal<ReadonlyMap<string, Card>>(new Map());

/** The cards that the list's bulk bar shows: the selection, updated from the loaded pages. */
export const shownSelection = signal<Card[]>([]);

let generation = 0;

/** Changes whenever the selection is cleared, so that a slow request can tell that it is out of date. */
export const selectionGeneration = () => generation;

export function clearSelection(): void {
  generation += 1;
  if (selection.peek().size > 0) selection.value = new Map();
}

export function setSelected(cards: Card[], selected: boolean): void {
  const next = new Map(selection.value);
  for (const card of cards) {
    if (selected) next.set(card.guid, card);
    else next.delete(card.guid);
  }
  selection.value = next;
}

export const toggleSelected = (card: Card) => setSelected([card], !selection.value.has(card.guid));
