/**
 * Keeps a click off a control that somebody else's change has just put under a resting pointer: the next
 * card's arrow, or the Undo of a newer entry. The control is muted until a moment has passed or the pointer
 * moves. `pointer.ts` does the same for what the person's own click has moved.
 *
 * Checked by `e2e/web/accidents.test.mjs`.
 */

import { controlOf, MOUSE_DRIFT, nameOf, TOGGLES } from "./pointer";

/** Long enough for a person to notice the change and hold back a click. */
const MUTED_MS = 800;
/** How long after the news of a change the page may still be redrawing for it. */
const REDRAW_MS = 3000;

/** Where the mouse last came to rest. It is null while a button is down, and for a finger. */
let rest: { x: number; y: number } | null = null;
let pointedAt: { control: Element; name: string | null } | null = null;
let muted: Element | null = null;
let isIgnoringPress = false;
let isWatching = false;
let unmuteTimer: number | undefined;
let watchTimer: number | undefined;
const redraws = new MutationObserver(onRedraw);

function findPointedAt(): typeof pointedAt {
  // A muted control takes no pointer events, so the browser would look past it.
  muted?.removeAttribute("data-slid-in");
  const control = rest && controlOf(document.elementFromPoint(rest.x, rest.y));
  muted?.setAttribute("data-slid-in", "");
  return control && { control, name: control.matches(TOGGLES) ? null : nameOf(control) };
}

function unmute(): void {
  clearTimeout(unmuteTimer);
  muted?.removeAttribute("data-slid-in");
  muted = null;
}

function onRedraw(): void {
  const before = pointedAt;
  pointedAt = findPointedAt();
  if (pointedAt?.control === before?.control && pointedAt?.name === before?.name) return;
  unmute();
  if (!pointedAt) return;
  muted = pointedAt.control;
  muted.setAttribute("data-slid-in", "");
  unmuteTimer = setTimeout(unmute, MUTED_MS);
}

function stopWatching(): void {
  isWatching = false;
  redraws.disconnect();
}

/** Call this when somebody else has changed the board, before the page is redrawn. */
export function watchUnderPointer(): void {
  if (!isWatching) pointedAt = findPointedAt();
  isWatching = true;
  const attributeFilter = ["class", "style", "aria-label"];
  redraws.observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter });
  clearTimeout(watchTimer);
  watchTimer = setTimeout(stopWatching, REDRAW_MS);
}

function onPointerMove({ clientX: x, clientY: y, pointerType, buttons }: PointerEvent): void {
  const hasMoved = !rest || Math.hypot(x - rest.x, y - rest.y) > MOUSE_DRIFT;
  if (hasMoved) unmute();
  if (muted) return;
  rest = pointerType === "touch" || buttons !== 0 ? null : { x, y };
  if (isWatching) pointedAt = findPointedAt();
}

function onPress(event: MouseEvent): void {
  // A click that comes from the keyboard or from a script has no count.
  if (event.button !== 0 || event.detail === 0) return;
  if (event.type === "mousedown") {
    isIgnoringPress = muted !== null;
    // What moves from here on is the result of the person's own click.
    if (!isIgnoringPress) stopWatching();
  }
  if (!isIgnoringPress) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** Call this once, before `guardSecondClicks`, so that an ignored press does not count as a first click. */
export function guardRestingPointer(): void {
  addEventListener("pointermove", onPointerMove, true);
  addEventListener("pointerdown", ({ pointerType }) => pointerType === "touch" && unmute(), true);
  addEventListener("wheel", stopWatching, { capture: true, passive: true });
  for (const type of ["mousedown", "mouseup", "click", "dblclick"] as const) {
    addEventListener(type, onPress, true);
  }
}
