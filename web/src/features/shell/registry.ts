import { computed } from "@preact/signals";
import { params } from "../../state/route";
import { boardView } from "../board";
import type { View } from "./view";

/** In the order of their tabs. The first is the default. */
export const VIEWS: readonly [View, ...View[]] = [boardView];

export const currentView = computed(
  () => VIEWS.find(({ id }) => id === params.value.get("view")) ?? VIEWS[0],
);
