/** Whose activity is shown, kept in the address. */

import { computed } from "@preact/signals";
import { params, type RouteChange } from "../../state/route";
import { t } from "./messages";

/** A name, or null for all the agents that gave none. */
export type Agent = string | null;

/** Undefined while the feed shows everyone. */
export const chosenAgent = computed((): Agent | undefined =>
  params.value.has("nameless") ? null : params.value.get("agent") || undefined,
);

export const routeTo = (agent: Agent | undefined): RouteChange => ({
  agent: agent ?? null,
  nameless: agent === null ? "true" : null,
});

export const nameOf = (agent: Agent | undefined) =>
  agent === undefined ? t.everyone : (agent ?? t.nameless);
