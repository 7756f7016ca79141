import { computed } from "@preact/signals";
import type { View } from "../../common/view";
import { params } from "../../state/route";
import { activityView } from "../activity";
import { boardView } from "../board";
import { graphView } from "../graph";
import { inboxView } from "../inbox";
import { listView } from "../list";
import { overviewView } from "../overview";
import { timelineView } from "../timeline";

/** In the order of their tabs. The first is the default. */
export const VIEWS: readonly [View, ...View[]] = [
  boardView,
  listView,
  inboxView,
  graphView,
  timelineView,
  overviewView,
  activityView,
];

export const currentView = computed(
  () => VIEWS.find(({ id }) => id === params.value.get("view")) ?? VIEWS[0],
);

/** The value of the `view` parameter that leads to a view. */
export const viewParam = (view: View) => (view === VIEWS[0] ? null : view.id);
