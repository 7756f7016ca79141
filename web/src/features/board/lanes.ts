/** The board's lanes. The first and the last can be collapsed, and can have their own sort order. */

import type { Sort, Status } from "../../api/types";
import { navigate, params } from "../../state/route";
import { storedSignal } from "../../state/stored";

export const LANES = ["Thinking", "Planned", "Working", "Verification", "Complete"] as const;
export const DRAWER_SORTS = ["board", "newest", "oldest", "updated", "priority", "type", "title"] as const;

export type LaneStatus = (typeof LANES)[number];
export type Drawer = "Thinking" | "Complete";

const drawers = {
  Thinking: storedSignal("drawer:thinking", true),
  Complete: storedSignal("drawer:complete", false),
};

export const isDrawer = (lane: Status): lane is Drawer => lane in drawers;

export const laneBeside = (status: Status, by: 1 | -1): LaneStatus | undefined =>
  LANES[(LANES as readonly Status[]).indexOf(status) + by];

export const isOpen = (lane: LaneStatus) => !isDrawer(lane) || drawers[lane].value;

export function toggleDrawer(lane: Drawer): void {
  drawers[lane].value = !drawers[lane].value;
}

const sortParam = (lane: LaneStatus) => `sort${lane}`;

export function sortOf(lane: LaneStatus): Sort {
  return DRAWER_SORTS.find((sort) => sort === params.value.get(sortParam(lane))) ?? "board";
}

export function chooseSort(lane: Drawer, sort: Sort): void {
  navigate({ [sortParam(lane)]: sort === "board" ? null : sort }, { replace: true });
}
