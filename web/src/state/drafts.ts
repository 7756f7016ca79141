import type { Signal } from "@preact/signals";
import { session } from "./session";
import { storedSignal } from "./stored";

export const draftKey = (name: string) => `draft:${session.peek().root}:${name}`;

const drafts = new Map<string, Signal<unknown>>();

/** Input that has not been sent yet. It survives closing its panel, a reload and a server restart. */
export function draft<T>(name: string, empty: T): Signal<T> {
  if (!drafts.has(name)) drafts.set(name, storedSignal(draftKey(name), empty));
  return drafts.get(name) as Signal<T>;
}

/** Empties a text draft at once, for the next entry, and puts the text back if `send` fails. */
export async function submitDraft(
  text: Signal<string>,
  send: (text: string) => Promise<unknown> | true,
  separator = " ",
) {
  const typed = text.value;
  if (!typed.trim()) return;
  text.value = "";
  if (!(await send(typed.trim()))) text.value = [typed, text.value].filter(Boolean).join(separator);
}
