/**
 * Tells typing from shortcuts.
 *
 * Invariant: keys that were meant for a text field never run as shortcuts or press a button, even if the
 * field has gone. A person who is typing may not be looking at the screen.
 *
 * Checked by `e2e/web/interruptions.test.mjs`.
 */

import { signal } from "@preact/signals";
import { chordOf } from "./keys";

/** A pause of this length ends a run of typing. */
const RUN_PAUSE_MS = 1500;
/** Once its field has gone, a run ends only after this longer pause. */
const LOST_RUN_PAUSE_MS = 4000;

/** True during a run of typing, whether or not a field receives it. No key decides anything meanwhile. */
export const isTyping = signal(false);
let runTimer: number | undefined;

/** True during a run of typing that no field receives. No character runs a shortcut meanwhile. */
export const isTypingStray = signal(false);
/** True once such a run has held back a shortcut. */
export const hasHeldBackShortcut = signal(false);

/** True while a run of typing goes on although its field has gone. */
export const isDiscardingKeys = signal(false);

/** The field that has the caret, until the person leaves it on purpose. */
let field: HTMLElement | null = null;
let lostRunTimer: number | undefined;

export const isTextField = (target: EventTarget | null): target is HTMLElement =>
  target instanceof HTMLElement && target.matches("textarea, input:not([type=checkbox], [type=radio])");

/** Whether the key would write a character into a field. */
export const isCharacter = (event: KeyboardEvent): boolean =>
  event.key?.length === 1 && !chordOf(event).startsWith("mod+");

export function continueRun(): void {
  isTyping.value = true;
  clearTimeout(runTimer);
  runTimer = setTimeout(endRun, RUN_PAUSE_MS);
}

export function continueStrayRun(): void {
  isTypingStray.value = true;
  continueRun();
}

function endRun(): void {
  isTyping.value = false;
  isTypingStray.value = false;
  hasHeldBackShortcut.value = false;
}

function setField(target: EventTarget | null): void {
  field = isTextField(target) ? target : null;
  clearTimeout(lostRunTimer);
  isDiscardingKeys.value = false;
}

function discardKey(event: KeyboardEvent): void {
  event.preventDefault();
  event.stopPropagation();
  continueRun();
  isDiscardingKeys.value = true;
  clearTimeout(lostRunTimer);
  lostRunTimer = setTimeout(() => setField(null), LOST_RUN_PAUSE_MS);
}

function onKeyDown(event: KeyboardEvent): void {
  const { key } = event;
  if (field && !field.isConnected) {
    if (isCharacter(event) || ["Enter", "Backspace", "Delete"].includes(key)) {
      discardKey(event);
      return;
    }
    // This Escape was meant to leave the field, so it must not close the ticket as well.
    if (key === "Escape") event.preventDefault();
  } else if (field && document.activeElement === document.body) {
    // An element loses the focus when its list is reordered. The key goes to it once it has the focus back.
    field.focus({ preventScroll: true });
    if (document.activeElement === field) event.stopPropagation();
  }

  // In a text of several lines, the input event that follows Enter marks the field again.
  if (key === "Enter" || key === "Escape" || key === "Tab") setField(null);
  if (key === "Escape") endRun();
  else if (isTyping.peek() && isCharacter(event)) continueRun();
}

function onInput({ target }: Event): void {
  if (!isTextField(target)) return;
  setField(target);
  isTypingStray.value = false;
  continueRun();
}

function onPointerDown({ target }: Event): void {
  setField(target);
  endRun();
}

addEventListener("keydown", onKeyDown, true);
// This one listens last. A redraw before the field has reported its text would put the old text back.
addEventListener("input", onInput);
addEventListener("pointerdown", onPointerDown, true);
addEventListener("focusin", ({ target }) => isTextField(target) && setField(target), true);
addEventListener("popstate", () => setField(null));
