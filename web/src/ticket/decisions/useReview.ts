import { useQuery } from "@tanstack/preact-query";
import { useLayoutEffect, useReducer, useRef } from "preact/hooks";
import { api, onApplied } from "../../api/client";
import type { Item } from "./items";
import { acknowledged, continueReading, type OwnWrite, type Reading, startReading } from "./reading";

export interface OpenReview extends Reading {
  acknowledge(): void;
  /** Takes an item that has gone off the screen. */
  dismiss(item: Item): void;
}

/** Loads a ticket's review and follows it. Key the calling component by the ticket's guid. */
export function useReview(guid: string): { open: OpenReview | null; error: Error | null } {
  const { data: review, error } = useQuery({
    queryKey: ["review", guid],
    queryFn: () => api.review(guid),
    gcTime: 0,
  });
  const reading = useRef<Reading | null>(null);
  const writes = useRef<OwnWrite[]>([]);
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);

  useLayoutEffect(
    () =>
      onApplied((command, applied) => {
        const card = applied.tickets.find((card) => card.guid === guid);
        if (card && applied.command) writes.current.push({ command, updatedAt: card.updatedAt });
      }),
    [guid],
  );

  if (review && review !== reading.current?.review) {
    const isRead = ({ updatedAt }: OwnWrite) => Date.parse(updatedAt) <= Date.parse(review.ticket.updatedAt);
    const read = writes.current.filter(isRead);
    writes.current = writes.current.filter((write) => !isRead(write));
    reading.current = reading.current ? continueReading(reading.current, review, read) : startReading(review);
  }

  const shown = reading.current;
  if (!shown) return { open: null, error };
  function replace(next: Reading): void {
    if (reading.current !== shown) return;
    reading.current = next;
    redraw();
  }
  const open: OpenReview = {
    ...shown,
    acknowledge: () => replace(acknowledged(shown)),
    dismiss: (item) => replace({ ...shown, items: shown.items.filter((other) => other !== item) }),
  };
  return { open, error };
}
