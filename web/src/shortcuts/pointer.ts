/**
 * Keeps the second click of a double click, or a second tap, off whatever has slid under the pointer since
 * the first: the next card's arrow, the next item's Approve, or what lay beneath a dialog.
 *
 * A press is ignored only if it comes soon after the last one, in the same place, and finds something else
 * there. So repeated clicks on one control, double clicks on text, and clicks after a move all go through.
 *
 * Checked by `e2e/web/clicks.test.mjs`.
 */

/** The usual limit of a double click. A system with a longer one marks the second press itself. */
const DOUBLE_CLICK_MS = 500;
/** A control is muted for a little longer, so that no press is ignored on one that looks ready. */
const MUTED_MS = 600;
/** How far the pointer may drift, in pixels, and still be in the same place. */
export const MOUSE_DRIFT = 6;
const FINGER_DRIFT = 24;

const CONTROLS =
  "button, a[href], summary, label, select, [type=checkbox], [type=radio], [role=button], [role=option]";
/** These change their own name when they are clicked, and a second click only changes it back. */
export const TOGGLES = "[aria-expanded], [aria-pressed], [aria-checked]";

interface Press {
  x: number;
  y: number;
  drift: number;
  /** When the button last went down or up, in this press or in an ignored one after it. */
  time: number;
  control: Element | null;
  name: string | null;
  /** The controls that lay within drifting distance, each with its `placeAndName`. */
  neighbours: Map<Element, string>;
  commandsSent: number;
}

let commandsSent: () => number = () => 0;
let lastPress: Press | null = null;
let isIgnoringPress = false;
let isFinger = false;
let unmuteTimer: ReturnType<typeof setTimeout> | undefined;
const muted = new Set<Element>();

export function controlOf(target: EventTarget | null): Element | null {
  const control = target instanceof Element ? target.closest(CONTROLS) : null;
  return control instanceof HTMLLabelElement ? (control.control ?? control) : control;
}

export function nameOf(control: Element): string | null {
  // The text of a card or a row changes when it is opened, so a link goes by its element alone.
  return control.getAttribute("aria-label") ?? (control.matches("a") ? null : control.textContent);
}

function placeAndName(control: Element): string {
  const { x, y } = control.getBoundingClientRect();
  return `${Math.round(x)} ${Math.round(y)} ${nameOf(control)}`;
}

function controlsAround(x: number, y: number, distance: number): Map<Element, string> {
  const offsets = [-distance, 0, distance];
  const controls = offsets.flatMap((dx) =>
    offsets.flatMap((dy) => controlOf(document.elementFromPoint(x + dx, y + dy)) ?? []),
  );
  return new Map(controls.map((control) => [control, placeAndName(control)]));
}

function pressFrom({ clientX: x, clientY: y, timeStamp: time, target }: MouseEvent): Press {
  const control = controlOf(target);
  const drift = isFinger ? FINGER_DRIFT : MOUSE_DRIFT;
  const name = control && nameOf(control);
  const neighbours = controlsAround(x, y, drift);
  return { x, y, drift, time, control, name, neighbours, commandsSent: commandsSent() };
}

const isInSamePlace = (press: Press, event: MouseEvent): boolean =>
  Math.hypot(event.clientX - press.x, event.clientY - press.y) <= press.drift;

const isSoonAfter = (press: Press, event: MouseEvent): boolean =>
  event.detail > 1 || muted.size > 0 || event.timeStamp - press.time < DOUBLE_CLICK_MS;

/** Whether `control` is something that the person cannot have aimed at when they made `press`. */
function hasSlidIn(press: Press, control: Element | null): boolean {
  if (!control) return press.control !== null;
  if (control !== press.control) return press.neighbours.get(control) !== placeAndName(control);
  if (control.matches(TOGGLES)) return false;
  // One element may be reused for the next ticket. So a button that has written to the board counts as new.
  const hasWritten = control.matches("button") && commandsSent() !== press.commandsSent;
  return hasWritten || nameOf(control) !== press.name;
}

function ignore(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

function unmute(): void {
  for (const control of muted) control.removeAttribute("data-muted");
  muted.clear();
}

function restartClock(press: Press, event: MouseEvent): void {
  press.time = event.timeStamp;
  clearTimeout(unmuteTimer);
  unmuteTimer = setTimeout(unmute, MUTED_MS);
}

function onMouseDown(event: MouseEvent): void {
  if (event.button !== 0) return;
  const press = lastPress;
  const isSecond = press !== null && isInSamePlace(press, event) && isSoonAfter(press, event);
  isIgnoringPress = isSecond && (muted.size > 0 || hasSlidIn(press, controlOf(event.target)));
  if (isIgnoringPress) ignore(event);
  else unmute();
  lastPress = press && isIgnoringPress ? press : pressFrom(event);
  restartClock(lastPress, event);
}

function onRestOfPress(event: MouseEvent): void {
  // A click that comes from the keyboard or from a script has no count.
  if (event.button !== 0 || event.detail === 0) return;
  if (lastPress) restartClock(lastPress, event);
  if (isIgnoringPress) ignore(event);
}

/**
 * A real move ends the guard. Until then, a control that would ignore a press is muted: it takes no pointer
 * events, so it does not light up, and a tool that drives the browser waits for it.
 */
function onPointerMove(event: PointerEvent): void {
  if (!lastPress || event.pointerType === "touch") return;
  if (!isInSamePlace(lastPress, event)) {
    lastPress = null;
    unmute();
    return;
  }
  if (event.buttons !== 0 || !(event.target instanceof Element) || !isSoonAfter(lastPress, event)) return;
  const pointedAt = event.target.closest(`${CONTROLS}, input, textarea`);
  if (pointedAt && hasSlidIn(lastPress, controlOf(pointedAt))) {
    pointedAt.setAttribute("data-muted", "");
    muted.add(pointedAt);
  }
}

/**
 * Call this once. It listens ahead of every handler on the page, and to mouse events, since a tap makes those
 * too. `countCommands` says how many commands the page has sent so far.
 */
export function guardSecondClicks(countCommands: () => number): void {
  commandsSent = countCommands;
  const notePointer = (event: PointerEvent): void => {
    isFinger = event.pointerType === "touch";
  };
  addEventListener("pointerdown", notePointer, true);
  addEventListener("pointermove", onPointerMove, true);
  addEventListener("mousedown", onMouseDown, true);
  for (const type of ["mouseup", "click", "dblclick"] as const) addEventListener(type, onRestOfPress, true);
}
