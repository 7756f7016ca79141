import type { Address } from "..";

/** The route's `pins` are stored in `history.state`, so that they survive a reload and the Back button. */
export const browserAddress: Address = {
  base: location.href,
  // Taskboard's links say `issue`.
  read: () => ({ search: location.search.replace(/([?&])issue=/, "$1ticket="), pins: history.state ?? {} }),
  write({ search, pins }, replace) {
    // The fragment may hold a sign-in code that has yet to be taken.
    if (replace) history.replaceState(pins, "", location.pathname + search + location.hash);
    else history.pushState(pins, "", location.pathname + search);
  },
  watch: (callback) => addEventListener("popstate", callback),
};
