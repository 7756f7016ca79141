/** The things on one ticket that await a person. */

import type { Conflict, FullReview, Proposal, Request } from "../../api/types";

export type Item = {
  /** This stays the same for as long as the item's forms should. */
  key: string;
  at: string;
  /** The last review in which the item was open. */
  review: FullReview;
  /** It was withdrawn or decided elsewhere while it was on screen. */
  isGone?: boolean;
} & (
  | { kind: "work"; request: Request | null }
  | { kind: "proposal"; proposal: Proposal }
  | { kind: "conflict"; conflict: Conflict }
);

export type ItemOf<Kind extends Item["kind"]> = Item & { kind: Kind };

export const requestIn = ({ asks }: FullReview): Request | null =>
  asks.find((ask) => ask.kind === "request") ?? null;

/** Whether the item is a ticket that is still left in Verification, and has only given way to a proposal. */
export function isPostponed(item: Item, { ticket, asks }: FullReview): boolean {
  const isStillThere = ticket.status === "Verification" && !ticket.trashed && !ticket.archived;
  return item.kind === "work" && isStillThere && asks.length > 0;
}

/** When the last of its values was written. */
const conflictTime = ({ values }: Conflict): string =>
  values
    .map(({ at }) => at)
    .sort()
    .at(-1) ?? "";

/**
 * Returns the items oldest first. A request, one that replaces it, and a ticket that is left in
 * Verification are all the same item: the review of the work.
 */
export function itemsOf(review: FullReview): Item[] {
  if (review.ticket.trashed) return [];
  const items: Item[] = [];
  const request = requestIn(review);
  const since = request?.at ?? review.leftInVerificationSince;
  if (since) items.push({ kind: "work", key: "work", at: since, review, request });
  for (const ask of review.asks) {
    if (ask.kind === "proposal")
      items.push({ kind: "proposal", key: ask.id, at: ask.at, review, proposal: ask });
  }
  for (const conflict of review.conflicts) {
    const name = `conflict:${conflict.field}:${conflict.item ?? ""}`;
    // Two notes, or two tasks with one text, can each have a conflict.
    const key = items.some((item) => item.key === name) ? `${name}:${conflict.values[0]?.id}` : name;
    items.push({ kind: "conflict", key, at: conflictTime(conflict), review, conflict });
  }
  return items.sort((a, b) => a.at.localeCompare(b.at));
}
