import { useSignal } from "@preact/signals";
import { Maximize, ZoomIn, ZoomOut } from "lucide-preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { useShortcuts } from "../../shortcuts/bindings";
import { shortcutNames } from "../../shortcuts/keymap";
import { onKeys, shortcutTip } from "../../shortcuts/keys";
import { openTicketRef } from "../../state/route";
import { Button } from "../../ui/Button";
import { classes } from "../../ui/classes";
import { ForcesButton, forces } from "./Forces";
import { Layout } from "./layout";
import { t } from "./messages";
import type { Network } from "./network";
import { Scene } from "./scene";
import { Options, optionId, Tooltip } from "./Tooltip";

const DIRECTIONS = {
  Up: { x: 0, y: -1 },
  Down: { x: 0, y: 1 },
  Left: { x: -1, y: 0 },
  Right: { x: 1, y: 0 },
};

/** The layout is kept outside the component, so that nodes stay in place after a visit to another view. */
const layout = new Layout(forces.peek());

interface Props {
  network: Network;
  /** Identifies the filters in use. When it changes, the camera fits the graph to the window again. */
  filterKey: string;
}

/** The canvas, which is a list box to the keyboard and to a screen reader. */
export function GraphCanvas({ network, filterKey }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const marker = useRef<HTMLDivElement>(null);
  const started = useSignal<Scene | null>(null);
  const scene = started.value;
  useLayoutEffect(() => {
    if (!canvas.current || !marker.current) return;
    const created = new Scene(canvas.current, marker.current, layout);
    const stopTuning = forces.subscribe((value) => created.setForces(value));
    started.value = created;
    return () => {
      stopTuning();
      created.stop();
    };
  }, [started]);
  useLayoutEffect(() => scene?.show(network), [scene, network]);
  useLayoutEffect(() => (filterKey ? scene?.fit() : undefined), [scene, filterKey]);

  const camera = { zoomOut: () => scene?.zoom(-1), zoomIn: () => scene?.zoom(1), fit: () => scene?.fit() };
  useShortcuts({
    ...camera,
    next: () => scene?.stepCursor(1),
    previous: () => scene?.stepCursor(-1),
    left: () => scene?.steerCursor(DIRECTIONS.Left),
    right: () => scene?.steerCursor(DIRECTIONS.Right),
    moveUp: () => scene?.nudge(DIRECTIONS.Up),
    moveDown: () => scene?.nudge(DIRECTIONS.Down),
    moveLeft: () => scene?.nudge(DIRECTIONS.Left),
    moveRight: () => scene?.nudge(DIRECTIONS.Right),
  });

  const cursor = network.vertices.get(scene?.cursor.value ?? "");
  const active = network.vertices.get(scene?.activeGuid ?? "");
  const panelIsOpen = openTicketRef.value !== null;
  useLayoutEffect(() => {
    if (!panelIsOpen && scene?.cursor.peek() && document.activeElement === document.body)
      canvas.current?.focus();
  }, [panelIsOpen, scene]);

  function trackFocus() {
    if (!scene) return;
    scene.focused.value = canvas.current?.matches(":focus-visible") ?? false;
    if (scene.focused.value && !cursor) scene.stepCursor(0);
  }

  return (
    <>
      <canvas
        ref={canvas}
        class={classes(scene?.hovered.value && "over-node")}
        role="listbox"
        tabIndex={0}
        aria-label={t.tickets}
        aria-description={t.keys}
        aria-activedescendant={cursor && optionId(cursor)}
        onFocus={trackFocus}
        onBlur={trackFocus}
        onKeyDown={onKeys({
          Enter: () => scene?.open(),
          ArrowUp: () => scene?.steerCursor(DIRECTIONS.Up),
          ArrowDown: () => scene?.steerCursor(DIRECTIONS.Down),
          Home: () => scene?.stepCursor(Number.NEGATIVE_INFINITY),
          End: () => scene?.stepCursor(Number.POSITIVE_INFINITY),
        })}
      >
        {useMemo(
          () => (
            <Options network={network} />
          ),
          [network],
        )}
      </canvas>
      <div ref={marker} class="graph-marker" aria-hidden="true">
        {active && !scene?.dragging.value && <Tooltip vertex={active} />}
      </div>
      <div class="graph-tools graph-float">
        {(
          [
            ["zoomOut", ZoomOut],
            ["zoomIn", ZoomIn],
            ["fit", Maximize],
          ] as const
        ).map(([name, icon]) => (
          <Button
            key={name}
            icon={icon}
            label={shortcutNames[name]}
            title={shortcutTip(name)}
            onClick={camera[name]}
          />
        ))}
        <ForcesButton onReset={() => scene?.rearrange()} />
      </div>
    </>
  );
}
