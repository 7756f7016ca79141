/**
 * Drags a row, or the selection that contains it, onto a chip. In the editor's sidebar, a drag also asks
 * the board to show its lanes as targets.
 */

import {
  draggable,
  dropTargetForElements,
  monitorForElements,
} from "@atlaskit/pragmatic-drag-and-drop/adapter/element-adapter";
import { signal } from "@preact/signals";
import type { Card } from "../../api/types";
import { host } from "../../platform";
import { bulkActions } from "../../ticket/bulk";
import { selection, shownSelection } from "../../ticket/selection";
import { isStatus, type Scope, scope } from "./scope";

/** Set for as long as a drag lasts, with the chip that it is over. */
export const drag = signal<{ over: Scope | null } | null>(null);

export const takesDrops = (name: Scope) =>
  name !== scope.value && (isStatus(name) || name === "archive" || name === "trash");

export const makeDraggable = (element: HTMLElement, card: () => Card) =>
  draggable({
    element,
    canDrag: () => !card().trashed && !card().archived,
    getInitialData: () => ({
      cards: selection.value.has(card().guid) ? shownSelection.value : [card()],
    }),
  });

export function makeDropTarget(element: HTMLElement, name: Scope) {
  return dropTargetForElements({
    element,
    canDrop: ({ source }) => "cards" in source.data && takesDrops(name),
    onDrop({ source }) {
      const actions = bulkActions(source.data.cards as Card[]);
      if (isStatus(name)) void actions.move(name);
      else if (name === "archive" || name === "trash") void actions[name]();
    },
    getData: () => ({ name }),
  });
}

export function watchDrags(): () => void {
  const update = ({ location }: { location: { current: { dropTargets: { data: object }[] } } }) => {
    const target = location.current.dropTargets[0]?.data as { name: Scope } | undefined;
    drag.value = { over: target?.name ?? null };
  };
  return monitorForElements({
    canMonitor: ({ source }) => "cards" in source.data,
    onDragStart(report) {
      update(report);
      const [card, second] = report.source.data.cards as Card[];
      if (card && !second && host.ownsBar) host.setPendingMove?.(card);
    },
    onDropTargetChange: update,
    onDrop({ location }) {
      drag.value = null;
      if (location.current.dropTargets.length > 0) host.setPendingMove?.(null);
    },
  });
}
