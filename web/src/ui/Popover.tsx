import "./overlays.css";
import { autoUpdate, computePosition, flip, offset, type Placement, shift, size } from "@floating-ui/dom";
import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  anchor: RefObject<HTMLElement | null>;
  placement?: Placement;
  children: ComponentChildren;
}

const MARGIN = 8;
const MAX_HEIGHT = 440;

const fitToViewport = size({
  padding: MARGIN,
  apply({ availableHeight, elements }) {
    elements.floating.style.maxHeight = `${Math.min(availableHeight, MAX_HEIGHT)}px`;
  },
});

/** Floats beside its anchor in the top layer, where no scrolling lane or dialog can clip it. */
export function Popover({ anchor, placement = "bottom-start", children }: Props) {
  const ref = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const reference = anchor.current;
    const floating = ref.current;
    if (!reference || !floating) return;
    floating.showPopover();
    return autoUpdate(reference, floating, async () => {
      const middleware = [offset(4), flip({ padding: MARGIN }), shift({ padding: MARGIN }), fitToViewport];
      const { x, y } = await computePosition(reference, floating, {
        placement,
        strategy: "fixed",
        middleware,
      });
      Object.assign(floating.style, { left: `${x}px`, top: `${y}px` });
    });
  }, [anchor, placement]);

  return (
    <div ref={ref} popover="manual" class="popover">
      {children}
    </div>
  );
}
