import { KEYMAP, type Shortcut, shortcutNames } from "./keymap";

const isMac = /Mac|iPhone|iPad/.test(navigator.userAgent);

/** Safari ends a composition before the Enter that ends it arrives, and marks that key only by its code. */
export const isComposing = (event: KeyboardEvent) => event.isComposing || event.keyCode === 229;

/** The key in the keymap's notation, or "" while an input method owns the keyboard. */
export function chordOf(event: KeyboardEvent): string {
  if (isComposing(event) || !event.key) return "";
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  // Which symbols need Shift or AltGr depends on the layout, so for them neither counts.
  const symbol = /^[^a-z]$/.test(key);
  const mod = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  return [mod && "mod", event.altKey && !symbol && "alt", event.shiftKey && !symbol && "shift", key]
    .filter(Boolean)
    .join("+");
}

/** A keydown handler that runs, and consumes, the chords it is given. */
export function onKeys(handlers: Record<string, (() => unknown) | undefined>) {
  return (event: KeyboardEvent) => {
    const handler = handlers[chordOf(event)];
    if (!handler || event.defaultPrevented) return;
    event.preventDefault();
    handler();
  };
}

const CAPS: Record<string, string> = {
  mod: isMac ? "⌘" : "Ctrl",
  alt: isMac ? "⌥" : "Alt",
  shift: "⇧",
  Enter: "↵",
  Escape: "Esc",
  Delete: "Del",
  Backspace: "⌫",
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
};

export const keyCaps = (chord: string) =>
  chord
    .split(/\+(?=.)/)
    .map((key) => CAPS[key] ?? key.toUpperCase())
    .join(" ");

/** Returns a tooltip that includes the shortcut's key. */
export const shortcutTip = (shortcut: Shortcut, label = shortcutNames[shortcut]) =>
  `${label} (${keyCaps(KEYMAP[shortcut][0])})`;
