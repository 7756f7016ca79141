/** The query string is the route: `view`, `project`, `ticket` and the filters. */

import { batch, computed, type ReadonlySignal, signal } from "@preact/signals";
import type { Card, Guid } from "../api/types";

/** Null, "" and [] remove a parameter; one that is not named stays. */
export type RouteChange = Record<string, string | readonly string[] | null>;

/** The parameters that name a ticket: the open one, and the inbox's. */
export type TicketParam = "ticket" | "item";

/** The ticket that each parameter has led to. It is the history's state, so a reload and Back keep it. */
type Pins = Partial<Record<string, Guid>>;

const search = signal(location.search);
const pins = signal<Pins>(history.state ?? {});

function readHistory(): void {
  batch(() => {
    search.value = location.search;
    pins.value = history.state ?? {};
  });
}
addEventListener("popstate", readHistory);

export const params = computed(() => new URLSearchParams(search.value));

export function param(name: string): ReadonlySignal<string | null> {
  return computed(() => params.value.get(name));
}

export const openTicketRef = param("ticket");

/** What to read a parameter's ticket by: its guid, once that is known. */
export const referenceIn = (name: TicketParam) => pins.value[name] ?? params.value.get(name);

export function pin(name: TicketParam, { guid, id }: Pick<Card, "guid" | "id">): void {
  history.replaceState({ ...pins.value, [name]: guid }, "", href({ [name]: id }) + location.hash);
  readHistory();
}

export function href(change: RouteChange): string {
  const next = new URLSearchParams(search.value);
  for (const [name, value] of Object.entries(change)) {
    next.delete(name);
    for (const item of [value].flat()) if (item) next.append(name, item);
  }
  return next.size > 0 ? `${location.pathname}?${next}` : location.pathname;
}

/** `replace` keeps small steps, such as each key of a search, out of the Back button's way. */
export function navigate(change: RouteChange, { replace = false } = {}): void {
  const url = href(change);
  if (url === location.pathname + location.search) return;
  const kept = Object.entries(pins.value).filter(
    ([name]) => !(name in change) || change[name] === params.value.get(name),
  );
  history[replace ? "replaceState" : "pushState"](Object.fromEntries(kept), "", url);
  readHistory();
}

/** Props for an anchor that routes in place, and still opens a new tab when asked to. */
export function linkTo(change: RouteChange) {
  return {
    href: href(change),
    onClick(event: MouseEvent) {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      navigate(change);
    },
  };
}

export const openTicket = (id: string) => navigate({ ticket: id }, { replace: openTicketRef.value !== null });
export const closeTicket = () => navigate({ ticket: null });
