import { ArrowUpDown, ChevronsLeft, ChevronsRight, Plus } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { formatNumber } from "../../i18n/format";
import { shortcutTip } from "../../shortcuts/keys";
import { pendingMove } from "../../state/pendingMove";
import { useCounts } from "../../state/queries";
import { laneCap, project } from "../../state/session";
import { filter, isFiltered } from "../../ticket/filter";
import { StatusIcon } from "../../ticket/icons";
import { sortNames, statusNames } from "../../ticket/vocabulary";
import { Button } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { Menu } from "../../ui/Menu";
import { startTicket } from "../create";
import { drag, makeDropTarget } from "./drag";
import { LaneCards } from "./LaneCards";
import {
  type CollapsibleLane,
  chooseSort,
  isCollapsible,
  isOpen,
  LANE_SORTS,
  type LaneStatus,
  sortOf,
  toggleLane,
} from "./lanes";
import { t } from "./messages";
import { MoveHereButton } from "./PendingMove";

export function Lane({ lane }: { lane: LaneStatus }) {
  const ref = useRef<HTMLElement>(null);
  useEffect(() => (ref.current ? makeDropTarget(ref.current, lane) : undefined), [lane]);

  const all = useCounts({ project: project.value.guid })?.statuses;
  const matching = useCounts(filter.value)?.statuses[lane];
  const ticketCount = all?.[lane] ?? 0;
  const cap = isCollapsible(lane) ? null : laneCap.value;
  const full = cap !== null && ticketCount >= cap;
  const dragged = drag.value;
  const movingCard = dragged.kind === "idle" ? pendingMove.value : dragged.card;
  const refusesDrop = full && movingCard !== null && movingCard.status !== lane;
  const dropTarget = dragged.kind === "over" && dragged.target.lane === lane ? dragged.target : null;
  const filteredOut = ticketCount - (matching ?? ticketCount);
  const name = statusNames[lane];
  const count = matching === undefined ? "" : formatNumber(matching);

  return (
    <section
      ref={ref}
      class={classes("lane", !isOpen(lane) && "closed", dropTarget && "target", refusesDrop && "refuses")}
      aria-label={name}
    >
      {isCollapsible(lane) && !isOpen(lane) ? (
        <button
          type="button"
          class="rail"
          aria-expanded={false}
          title={shortcutTip(`toggle${lane}`, t.show(name))}
          onClick={() => toggleLane(lane)}
        >
          <StatusIcon value={lane} />
          <span>{name}</span>
          <span class="faint">{count}</span>
        </button>
      ) : (
        <>
          <header class="reveals">
            <StatusIcon value={lane} />
            <h2 class="truncate">{name}</h2>
            {cap === null ? (
              <span class="faint">{count}</span>
            ) : (
              <span class={classes("faint", full && "at-cap")} title={t.capacity(ticketCount, cap)}>
                {all && `${ticketCount} / ${cap}`}
              </span>
            )}
            {cap !== null && isFiltered.value && filteredOut > 0 && (
              <span class="faint truncate">{t.hidden(filteredOut)}</span>
            )}
            <div class="lane-tools">
              {lane !== "Complete" && (
                <Button
                  small
                  class="revealed"
                  icon={Plus}
                  label={t.addTo(name)}
                  onClick={() => startTicket(lane)}
                />
              )}
              {isCollapsible(lane) && <CollapsibleLaneTools lane={lane} />}
            </div>
          </header>
          <LaneCards
            lane={lane}
            place={refusesDrop ? undefined : dropTarget?.place}
            boardIsEmpty={all !== undefined && !Object.values(all).some(Boolean)}
          />
        </>
      )}
      {!refusesDrop && <MoveHereButton lane={lane} />}
      {refusesDrop && (
        <div class="lane-full" role="status">
          <strong>{t.full(name, ticketCount, cap)}</strong>
          {t.fullHint}
        </div>
      )}
    </section>
  );
}

function CollapsibleLaneTools({ lane }: { lane: CollapsibleLane }) {
  const name = statusNames[lane];
  const sorts = () =>
    LANE_SORTS.map((sort) => ({
      label: sortNames[sort],
      checked: sort === sortOf(lane),
      select: () => chooseSort(lane, sort),
    }));
  return (
    <>
      <Menu
        small
        class={sortOf(lane) === "board" ? "revealed" : "sorted"}
        icon={ArrowUpDown}
        label={t.sort(name)}
        items={sorts}
      />
      <Button
        small
        icon={lane === "Thinking" ? ChevronsLeft : ChevronsRight}
        aria-expanded
        label={t.hide(name)}
        title={shortcutTip(`toggle${lane}`, t.hide(name))}
        onClick={() => toggleLane(lane)}
      />
    </>
  );
}
