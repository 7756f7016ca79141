import { type Signal, signal } from "@preact/signals";
import { load, store } from "../platform/storage";

/** A signal that is saved in localStorage. Nothing is stored while it has its initial value. */
export function storedSignal<T>(key: string, initial: T): Signal<T> {
  const state = signal(load<T>(key) ?? initial);
  let last = state.peek();
  state.subscribe((value) => {
    if (value !== last) store(key, value === initial ? null : value);
    last = value;
  });
  return state;
}
