/** The query string is the route: `view`, `project`, `ticket` and the filters. */

import { computed, type ReadonlySignal, signal } from "@preact/signals";

/** Null, "" and [] remove a parameter; one that is not named stays. */
export type RouteChange = Record<string, string | readonly string[] | null>;

const search = signal(location.search);
addEventListener("popstate", () => {
  search.value = location.search;
});

export const params = computed(() => new URLSearchParams(search.value));

export function param(name: string): ReadonlySignal<string | null> {
  return computed(() => params.value.get(name));
}

export const openTicketRef = param("ticket");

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
  history[replace ? "replaceState" : "pushState"](null, "", url);
  search.value = location.search;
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
