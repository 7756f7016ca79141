let pressed = false;
let waiting: (() => unknown)[] = [];

function release(): void {
  pressed = false;
  for (const action of waiting) setTimeout(action);
  waiting = [];
}

addEventListener(
  "mousedown",
  ({ button }) => {
    pressed = button === 0;
  },
  true,
);
addEventListener("mouseup", release, true);
addEventListener("dragstart", release, true);

/** Puts off a change of layout until the mouse button is up, so that nothing moves from under a click. */
export function afterPress(action: () => unknown): void {
  if (pressed) waiting.push(action);
  else setTimeout(action);
}
