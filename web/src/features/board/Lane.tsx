import { ArrowUpDown, ChevronsLeft, ChevronsRight, Plus } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { formatNumber } from "../../i18n/format";
import { shortcutTip } from "../../shortcuts/keys";
import { offered } from "../../state/offer";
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
  chooseSort,
  DRAWER_SORTS,
  type Drawer,
  isDrawer,
  isOpen,
  type LaneStatus,
  sortOf,
  toggleDrawer,
} from "./lanes";
import { t } from "./messages";
import { LaneOffer } from "./Offer";

export function Lane({ lane }: { lane: LaneStatus }) {
  const ref = useRef<HTMLElement>(null);
  useEffect(() => (ref.current ? makeDropTarget(ref.current, lane) : undefined), [lane]);

  const all = useCounts({ project: project.value.guid })?.statuses;
  const matching = useCounts(filter.value)?.statuses[lane];
  const held = all?.[lane] ?? 0;
  const cap = isDrawer(lane) ? null : laneCap.value;
  const full = cap !== null && held >= cap;
  const dragged = drag.value;
  const lifted = dragged.kind === "idle" ? offered.value : dragged.card;
  const refuses = full && lifted !== null && lifted.status !== lane;
  const landing = dragged.kind === "over" && dragged.landing.lane === lane ? dragged.landing : null;
  const filteredOut = held - (matching ?? held);
  const name = statusNames[lane];
  const count = matching === undefined ? "" : formatNumber(matching);

  return (
    <section
      ref={ref}
      class={classes("lane", !isOpen(lane) && "closed", landing && "target", refuses && "refuses")}
      aria-label={name}
    >
      {isDrawer(lane) && !isOpen(lane) ? (
        <button
          type="button"
          class="rail"
          aria-expanded={false}
          title={shortcutTip(`toggle${lane}`, t.show(name))}
          onClick={() => toggleDrawer(lane)}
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
              <span class={classes("faint", full && "at-cap")} title={t.held(held, cap)}>
                {all && `${held} / ${cap}`}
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
              {isDrawer(lane) && <DrawerTools lane={lane} />}
            </div>
          </header>
          <LaneCards
            lane={lane}
            place={refuses ? undefined : landing?.place}
            boardIsEmpty={all !== undefined && !Object.values(all).some(Boolean)}
          />
        </>
      )}
      {!refuses && <LaneOffer lane={lane} />}
      {refuses && (
        <div class="lane-full" role="status">
          <strong>{t.full(name, held, cap)}</strong>
          {t.fullHint}
        </div>
      )}
    </section>
  );
}

function DrawerTools({ lane }: { lane: Drawer }) {
  const name = statusNames[lane];
  const sorts = () =>
    DRAWER_SORTS.map((sort) => ({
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
        onClick={() => toggleDrawer(lane)}
      />
    </>
  );
}
