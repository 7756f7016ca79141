import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { LoadFailure } from "../../common/LoadFailure";
import { filter, isFiltered } from "../../ticket/filter";
import { useCardWindow } from "../../ticket/useCardWindow";
import { Button } from "../../ui/Button";
import { Empty } from "../../ui/Notice";
import { SampleButton, startTicket } from "../create";
import { BoardCard } from "./BoardCard";
import { cursor, focusRequested, loadedCards } from "./cursor";
import { type DropTarget, scrollWhileDragging } from "./drag";
import { type LaneStatus, sortOf } from "./lanes";
import { emptyHints, t } from "./messages";

const ESTIMATED_HEIGHT = 92;

interface Props {
  lane: LaneStatus;
  /** Where the dragged card would land. */
  place: DropTarget["place"];
  boardIsEmpty: boolean;
}

/** Returns "before" or "after" if the dragged card would be dropped next to this one. */
function edgeOf(guid: string | undefined, place: DropTarget["place"]) {
  return Object.entries(place ?? {}).find(([, anchor]) => anchor === guid)?.[0];
}

export function LaneCards({ lane, place, boardIsEmpty }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const { slice, error, rows, style, virtualizer } = useCardWindow(
    { ...filter.value, status: [lane], sort: sortOf(lane) },
    scroller,
    ESTIMATED_HEIGHT,
  );
  useEffect(() => (scroller.current ? scrollWhileDragging(scroller.current) : undefined), []);

  useLayoutEffect(() => {
    loadedCards.set(lane, () => slice?.tickets ?? []);
    return () => {
      loadedCards.delete(lane);
    };
  }, [lane, slice]);

  // A card that is loaded but not rendered cannot focus itself, so the lane scrolls to it first.
  const guidToFocus = focusRequested.value ? cursor.value : null;
  useLayoutEffect(() => {
    const index = slice?.tickets.findIndex(({ guid }) => guid === guidToFocus) ?? -1;
    if (slice && index >= 0) virtualizer.scrollToIndex(slice.offset + index);
  }, [guidToFocus, slice, virtualizer]);

  return (
    <div ref={scroller} class="lane-cards">
      {error && !slice && <LoadFailure error={error} />}
      {slice?.count === 0 && (
        <Empty text={isFiltered.value ? t.noMatch : emptyHints[lane]}>
          {boardIsEmpty && lane === "Thinking" && (
            <>
              <Button variant="outline" keys="c" onClick={() => startTicket()}>
                {t.firstTicket}
              </Button>
              <SampleButton />
            </>
          )}
        </Empty>
      )}
      <ul style={style}>
        {rows.map(({ key, item, card }) => (
          <li key={key} {...item} data-guid={card?.guid} data-edge={edgeOf(card?.guid, place)}>
            {card ? <BoardCard card={card} /> : <div class="card-blank" />}
          </li>
        ))}
      </ul>
    </div>
  );
}
