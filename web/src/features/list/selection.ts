/** The tickets that a bulk action is for. They are held as cards, since most may lie outside the loaded pages. */

import { signal } from "@preact/signals";
import { api } from "../../api/client";
import type { Card } from "../../api/types";
import { formatNumber } from "../../i18n/format";
import type { Slice } from "../../state/queries";
import { showError, showToast } from "../../state/toasts";
import { t } from "./messages";
import { listFilter } from "./scope";

/** The largest page that the server gives. */
const MOST_AT_ONCE = 500;

export const selection = signal<ReadonlyMap<string, Card>>(new Map());

/** What the bulk bar is showing: see `selectedCards`. For those who act on the selection from elsewhere. */
export const shownSelection = signal<Card[]>([]);

/** Counts the clearings, so that a range still on its way cannot land in a later selection. */
let generation = 0;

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

/** Adds the rows from one index to another, both included, and reads them if they are not loaded. */
export async function selectRange(slice: Slice, one: number, other: number): Promise<void> {
  const first = Math.min(one, other);
  const length = Math.abs(one - other) + 1;
  const start = first - slice.offset;
  if (start >= 0 && start + length <= slice.tickets.length) {
    setSelected(slice.tickets.slice(start, start + length), true);
    return;
  }
  const asked = generation;
  const page = await api.tickets(listFilter.value, first, Math.min(length, MOST_AT_ONCE)).catch(showError);
  if (!page || asked !== generation) return;
  setSelected(page.tickets, true);
  if (length > MOST_AT_ONCE) {
    showToast({ text: t.firstOnly(formatNumber(MOST_AT_ONCE), formatNumber(length)), tone: "warning" });
  }
}

/** The selected cards at their freshest, without those that are known to have left the list. */
export function selectedCards(slice: Slice | undefined): Card[] {
  const loaded = new Map(slice?.tickets.map((card) => [card.guid, card]));
  const whole = loaded.size === slice?.count;
  return [...selection.value.values()].flatMap((card) => loaded.get(card.guid) ?? (whole ? [] : card));
}
