import "./list.css";
import { ArrowUpDown } from "lucide-preact";
import type { Sort } from "../../api/types";
import { closeTicket, referenceIn } from "../../state/route";
import { FilterBar } from "../../ticket/FilterBar";
import { sortNames } from "../../ticket/vocabulary";
import { classes } from "../../ui/classes";
import { Menu } from "../../ui/Menu";
import { TicketDetail } from "../detail";
import { Chips } from "./Chips";
import { t } from "./messages";
import { Rows } from "./Rows";
import { chooseSort, sort, sorts } from "./scope";

const sortName = (name: Sort) => (name === "board" ? t.byStatus : sortNames[name]);

function SortMenu() {
  const items = () =>
    sorts.value.map((name) => ({
      label: sortName(name),
      checked: name === sort.value,
      select: () => chooseSort(name),
    }));
  return (
    <Menu icon={ArrowUpDown} label={t.sort(sortName(sort.value))} items={items}>
      <span class="wide-only">{sortName(sort.value)}</span>
    </Menu>
  );
}

/**
 * The open ticket lies beside the rows or, in a sidebar, under its own. It stays when its row leaves the
 * list.
 */
export function List() {
  const reference = referenceIn("ticket");
  return (
    <div class={classes("list", reference && "with-ticket")}>
      <div class="list-main">
        <FilterBar withoutAwaiting tools={<SortMenu />} />
        <Chips />
        <Rows />
      </div>
      {reference && (
        <aside class="list-ticket" aria-label={t.ticket} tabIndex={-1} data-arrows-scroll>
          <TicketDetail reference={reference} onClose={closeTicket} />
        </aside>
      )}
    </div>
  );
}
