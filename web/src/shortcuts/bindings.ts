import { useLayoutEffect, useRef } from "preact/hooks";
import { KEYMAP, type Shortcut } from "./keymap";
import { chordOf } from "./keys";

export type Handlers = Partial<Record<Shortcut, () => unknown>>;

/** These shortcuts ignore key repeat, so that holding a key cannot decide the next item before it is read. */
const NO_REPEAT: string[] = ["approve", "keepFirst", "keepSecond"] satisfies Shortcut[];

/** Latest first, so that a panel's handler wins over that of the view beneath it. */
let bindings: { current: Handlers }[] = [];

/** Gives shortcuts their behaviour for as long as the component is on screen. */
export function useShortcuts(handlers: Handlers): void {
  const binding = useRef(handlers);
  binding.current = handlers;
  useLayoutEffect(() => {
    bindings = [binding, ...bindings];
    return () => {
      bindings = bindings.filter((other) => other !== binding);
    };
  }, []);
}

/** What a shortcut would do now, if anything. */
export const handlerFor = (shortcut: Shortcut) =>
  bindings.find(({ current }) => current[shortcut])?.current[shortcut];

export function dispatchShortcut(event: KeyboardEvent): void {
  const chord = chordOf(event);
  const { target } = event;
  if (event.defaultPrevented || !(target instanceof HTMLElement)) return;
  if (document.querySelector("dialog[open]") || target.closest("[role=menu]")) return;

  if (target.matches("textarea, input:not([type=checkbox])") && chord !== KEYMAP.palette[0]) {
    if (chord !== "Escape") return;
    target.blur();
    target.parentElement?.closest<HTMLElement>("[tabindex='-1']")?.focus({ preventScroll: true });
    return;
  }
  if (chord.startsWith("Arrow") && target.closest("[data-arrows-scroll]")) return;

  for (const [shortcut, chords] of Object.entries<readonly string[]>(KEYMAP)) {
    const handler = chords.includes(chord) && handlerFor(shortcut as Shortcut);
    if (!handler) continue;
    event.preventDefault();
    if (!(event.repeat && NO_REPEAT.includes(shortcut))) handler();
    return;
  }
}
