/** @param {number[]} values */
export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/**
 * Runs in the page before its own scripts.
 * @param {string} first The selector that `firstShown` waits for.
 */
export function installStopwatch(first) {
  /** Resolves to the time, since the epoch, of the first frame in which `holds()` is true. */
  window.drawnWhen = (holds) =>
    new Promise((done, fail) => {
      setTimeout(() => fail(new Error(`the page never showed ${holds}`)), 60_000);
      const changes = new MutationObserver(() => {
        if (!holds()) return;
        changes.disconnect();
        // A task that is queued during a frame runs once that frame has been drawn.
        requestAnimationFrame(() => setTimeout(() => done(performance.timeOrigin + performance.now())));
      });
      changes.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
    });
  window.firstShown = drawnWhen(() => document.querySelector(first));
}
