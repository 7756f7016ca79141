import type { Signal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import type { Card } from "../api/types";
import { href, openTicketRef } from "../state/route";

interface Behaviour {
  /** The keyboard's cursor. It is set to this card's guid when the link gets the focus. */
  cursor: Signal<string | null>;
  makeDraggable(link: HTMLElement, card: () => Card): () => void;
  onClick(event: MouseEvent): void;
  onMenu(): void;
}

/** Returns the props for the anchor of a card or a row. Ctrl+Click is left to the browser. */
export function useCardLink(card: Card, { cursor, makeDraggable, onClick, onMenu }: Behaviour) {
  const ref = useRef<HTMLAnchorElement>(null);
  const latest = useRef(card);
  latest.current = card;
  useEffect(
    () => (ref.current ? makeDraggable(ref.current, () => latest.current) : undefined),
    [makeDraggable],
  );

  return {
    ref,
    href: href({ ticket: card.id }),
    "aria-current": openTicketRef.value === card.id || undefined,
    onClick(event: MouseEvent) {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      onClick(event);
    },
    onFocus() {
      cursor.value = card.guid;
    },
    onContextMenu(event: MouseEvent) {
      event.preventDefault();
      onMenu();
    },
  };
}
