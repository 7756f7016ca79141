/** Measures how much of an item that can be decided is on screen. */

/** This much of an item's content must show, in pixels, or all of it if it is shorter. */
const MIN_VISIBLE = 64;
/** Allows for heights that are not whole pixels. */
const ROUNDING = 2;

export const paneOf = (item: Element) => item.closest("[data-arrows-scroll]");

/** The height of the strip at the top of a scrolling pane that a header may cover. */
export const coveredStrip = (pane: Element | null): number =>
  pane ? Number.parseFloat(getComputedStyle(pane).scrollPaddingTop) || 0 : 0;

/** The part of the pane that lies between its header and the item's own buttons. */
function openArea(item: Element): { top: number; bottom: number } {
  const pane = paneOf(item);
  const { top, bottom } = pane?.getBoundingClientRect() ?? { top: 0, bottom: innerHeight };
  const footerTop = item.querySelector(":scope > footer")?.getBoundingClientRect().top ?? bottom;
  return { top: top + (pane?.scrollTop ? coveredStrip(pane) : 0), bottom: Math.min(bottom, footerTop) };
}

/** An item's content starts after its heading, unless it marks a later part with `data-content-start`. */
const contentStart = (item: Element) =>
  item.querySelector("[data-content-start]") ?? item.querySelector("header");

/** Whether enough of what would be decided shows. The heading and the buttons do not count. */
export function isContentInView(item: Element): boolean {
  const start = contentStart(item);
  if (!start || !item.firstElementChild) return false;
  const top = start.getBoundingClientRect()[start.matches("header") ? "bottom" : "top"];
  const { bottom } = item.firstElementChild.getBoundingClientRect();
  const area = openArea(item);
  const visible = Math.min(bottom, area.bottom) - Math.max(top, area.top);
  return visible + ROUNDING >= Math.min(MIN_VISIBLE, bottom - top);
}

export const isTopScrolledAway = (item: Element): boolean =>
  item.getBoundingClientRect().top + ROUNDING < openArea(item).top;

export function showContent(item: Element): void {
  item.scrollIntoView({ block: "start" });
  if (!isContentInView(item)) contentStart(item)?.scrollIntoView({ block: "start" });
}

/** Calls `listener` whenever the item may have moved in its pane, until the returned function is called. */
export function onMove(item: Element, listener: () => void): () => void {
  const pane = paneOf(item);
  const observer = new ResizeObserver(listener);
  for (const element of [item, pane, pane?.firstElementChild]) {
    if (element) observer.observe(element);
  }
  pane?.addEventListener("scroll", listener);
  return () => {
    observer.disconnect();
    pane?.removeEventListener("scroll", listener);
  };
}
