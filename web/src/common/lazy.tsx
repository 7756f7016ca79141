import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import { LoadFailure } from "./LoadFailure";

/** Time for the first cards to paint before other code competes with them. */
const PRELOAD_AFTER_MS = 1000;

/**
 * Keeps a component's code out of the first load. It is fetched soon after all the same, so that it opens
 * at once, and still does when the server has gone or been upgraded.
 */
export function lazy<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const loaded = signal<ComponentType<Props> | null>(null);
  let started = false;
  const start = async () => {
    if (started) return;
    started = true;
    // A browser remembers a failed import, so only a reload can try it again.
    loaded.value = await load().catch((error) => () => (
      <LoadFailure error={error} retry={() => location.reload()} />
    ));
  };
  setTimeout(start, PRELOAD_AFTER_MS);

  return (props) => {
    void start();
    const Loaded = loaded.value;
    return Loaded && <Loaded {...props} />;
  };
}
