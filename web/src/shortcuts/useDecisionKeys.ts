import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useCallback, useLayoutEffect, useRef } from "preact/hooks";
import { afterPress } from "../ui/afterPress";
import {
  ARMING_MS,
  addKeyTarget,
  areKeysArmed,
  assignKeys,
  chooseKeyTarget,
  type KeyTarget,
  keyHolder,
} from "./arming";
import { coveredStrip, isContentInView, onMove, paneOf } from "./readable";

export interface DecisionKeys {
  /** Bind the item's shortcuts, and show their keys, only while this is true. */
  hasKeys: boolean;
  /** False for a moment after the item appears or changes. Its buttons then do nothing. */
  isSteady: boolean;
  /** Enough of the item's content is in view. Until then, its deciding buttons do nothing. */
  isReadable: boolean;
  /** Props for the item's element. Each of its children must be at least partly in view for it to have the keys. */
  props: {
    ref: RefObject<HTMLElement | null>;
    "data-keys": "armed" | "waiting" | undefined;
    onFocusIn(): void;
    onMouseDown(): void;
  };
}

/** The scrolling pane around an item, without the strip at its top that a header may cover. */
function readableArea(item: HTMLElement): IntersectionObserverInit {
  const root = paneOf(item);
  return { root, rootMargin: `${-coveredStrip(root)}px 0px 0px` };
}

function useIsReadable(ref: RefObject<HTMLElement | null>): boolean {
  const isReadable = useSignal(false);
  const measure = useCallback(() => {
    isReadable.value = ref.current !== null && isContentInView(ref.current);
  }, [isReadable, ref]);
  useLayoutEffect(measure);
  useLayoutEffect(() => (ref.current ? onMove(ref.current, measure) : undefined), [measure, ref]);
  return isReadable.value;
}

interface ItemState extends Pick<KeyTarget, "isGone" | "isOutdated"> {
  isCovered: boolean;
}

/**
 * Enters an item that can be decided into the choice of who has the deciding keys. `content` must change
 * whenever what would be decided does.
 */
export function useDecisionKeys(content: string, { isCovered, isGone, isOutdated }: ItemState): DecisionKeys {
  const ref = useRef<HTMLElement>(null);
  const target = useRef<KeyTarget>({
    element: null,
    isInView: false,
    isSteady: false,
    isReadable: false,
    isGone,
    isOutdated,
  }).current;
  const isReadable = useIsReadable(ref);
  const version = JSON.stringify([content, isGone, isOutdated, isReadable]);
  const steadyVersion = useSignal<string | null>(null);
  target.isSteady = steadyVersion.value === version;
  target.isReadable = isReadable;
  target.isGone = isGone;
  target.isOutdated = isOutdated;

  useLayoutEffect(() => {
    assignKeys();
    steadyVersion.value = null;
    const timer = setTimeout(() => {
      steadyVersion.value = version;
    }, ARMING_MS);
    return () => clearTimeout(timer);
  }, [version, steadyVersion]);

  useLayoutEffect(() => {
    if (isCovered || !ref.current) return;
    target.element = ref.current;
    target.isInView = false;
    const hidden = new Set<Element>(ref.current.children);
    const onIntersection = (entries: IntersectionObserverEntry[]): void => {
      for (const entry of entries) {
        if (entry.isIntersecting) hidden.delete(entry.target);
        else hidden.add(entry.target);
      }
      target.isInView = hidden.size === 0;
      assignKeys();
    };
    const observer = new IntersectionObserver(onIntersection, readableArea(ref.current));
    for (const part of hidden) observer.observe(part);
    const remove = addKeyTarget(target);
    return () => {
      observer.disconnect();
      remove();
    };
  }, [isCovered, target]);

  const hasKeys = keyHolder.value === target;
  const keyState = areKeysArmed.value && target.isSteady && (isReadable || isOutdated) ? "armed" : "waiting";
  // Showing the keys widens the buttons, which must not move from under a click.
  const takeKeys = () => afterPress(() => chooseKeyTarget(target));
  return {
    hasKeys,
    isSteady: target.isSteady,
    isReadable,
    props: { ref, "data-keys": hasKeys ? keyState : undefined, onFocusIn: takeKeys, onMouseDown: takeKeys },
  };
}
