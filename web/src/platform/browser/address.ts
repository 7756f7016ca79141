import type { Address } from "..";

/** The pins are the history's state, so a reload and Back keep them. */
export const browserAddress: Address = {
  base: location.href,
  // Taskboard's links say `issue`.
  read: () => ({ search: location.search.replace(/([?&])issue=/, "$1ticket="), pins: history.state ?? {} }),
  write({ search, pins }, replace) {
    history[replace ? "replaceState" : "pushState"](pins, "", location.pathname + search);
  },
  watch: (callback) => addEventListener("popstate", callback),
};
