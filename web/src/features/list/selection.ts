/** Connects the selection to the list's pages, of which only a few are loaded at a time. */

import { api } from "../../api/client";
import type { Card } from "../../api/types";
import { formatNumber } from "../../i18n/format";
import type { Slice } from "../../state/queries";
import { showError, showToast } from "../../state/toasts";
import { selection, selectionGeneration, setSelected } from "../../ticket/selection";
import { t } from "./messages";
import { listFilter } from "./scope";

/** The largest page that the server gives. */
const MAX_PAGE_SIZE = 500;

/** Adds the rows from one index to another, both included, and reads them if they are not loaded. */
export async function selectRange(slice: Slice, one: number, other: number): Promise<void> {
  const first = Math.min(one, other);
  const length = Math.abs(one - other) + 1;
  const start = first - slice.offset;
  if (start >= 0 && start + length <= slice.tickets.length) {
    setSelected(slice.tickets.slice(start, start + length), true);
    return;
  }
  const generation = selectionGeneration();
  const page = await api.tickets(listFilter.value, first, Math.min(length, MAX_PAGE_SIZE)).catch(showError);
  if (!page || generation !== selectionGeneration()) return;
  setSelected(page.tickets, true);
  if (length > MAX_PAGE_SIZE) {
    showToast({ text: t.firstOnly(formatNumber(MAX_PAGE_SIZE), formatNumber(length)), tone: "warning" });
  }
}

/** Returns the latest copy of each selected card, without those that are known to have left the list. */
export function selectedCards(slice: Slice | undefined): Card[] {
  const loaded = new Map(slice?.tickets.map((card) => [card.guid, card]));
  const allLoaded = loaded.size === slice?.count;
  const selected = [...selection.value.values()];
  return selected
    .filter((card) => !allLoaded || loaded.has(card.guid))
    .map((card) => loaded.get(card.guid) ?? card);
}
