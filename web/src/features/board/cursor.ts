/** The card that the keyboard acts on. It is held by guid, so it follows its card from lane to lane. */

import { signal } from "@preact/signals";
import type { Card } from "../../api/types";
import { edit } from "../../state/commands";
import { openTicket, openTicketRef } from "../../state/route";
import { findNextTicket, moveTo } from "../../ticket/actions";
import { isCollapsible, isOpen, LANES, type LaneStatus, laneBeside, sortOf, toggleLane } from "./lanes";

export const cursor = signal<string | null>(null);
/** When true, the card under the cursor scrolls into view, takes the focus and resets this. */
export const focusRequested = signal(false);

/** How to read the cards that each open lane has loaded. */
export const loadedCards = new Map<LaneStatus, () => Card[]>();

const cardsIn = (lane: LaneStatus) => loadedCards.get(lane)?.() ?? [];

function locate(wanted = cursor.value) {
  for (const lane of LANES) {
    const cards = cardsIn(lane);
    const index = cards.findIndex(({ guid }) => guid === wanted);
    const card = cards[index];
    if (card) return { lane, cards, index, card };
  }
  return null;
}

/**
 * After you approve or deny a ticket, the next one in its lane opens. Call the returned function to stop
 * this.
 */
export function openNextAfterDecisions(): () => void {
  findNextTicket.value = (guid) => {
    const at = locate(guid);
    return at?.cards[at.index + 1];
  };
  return () => {
    findNextTicket.value = null;
  };
}

function goTo(card: Card | undefined): void {
  if (!card) return;
  cursor.value = card.guid;
  focusRequested.value = true;
  if (openTicketRef.value) openTicket(card.id);
}

const firstCard = () => LANES.flatMap(cardsIn)[0];

export function stepWithinLane(by: 1 | -1): void {
  const at = locate();
  goTo(at ? at.cards[at.index + by] : firstCard());
}

export function stepAcrossLanes(by: 1 | -1): void {
  const at = locate();
  if (!at) {
    goTo(firstCard());
    return;
  }
  const order = by > 0 ? LANES : LANES.toReversed();
  const cards = order
    .slice(order.indexOf(at.lane) + 1)
    .map(cardsIn)
    .find(({ length }) => length > 0);
  goTo(cards?.[at.index] ?? cards?.at(-1));
}

export function moveWithinLane(by: 1 | -1): void {
  const at = locate();
  const neighbour = at?.cards[at.index + by];
  if (!at || !neighbour || sortOf(at.lane) !== "board") return;
  void edit(at.card.guid, { place: by > 0 ? { after: neighbour.guid } : { before: neighbour.guid } });
  focusRequested.value = true;
}

export function moveAcrossLanes(by: 1 | -1): void {
  const at = locate();
  const lane = at && laneBeside(at.lane, by);
  if (!at || !lane) return;
  if (isCollapsible(lane) && !isOpen(lane)) toggleLane(lane);
  void moveTo(at.card, lane);
  focusRequested.value = true;
}
