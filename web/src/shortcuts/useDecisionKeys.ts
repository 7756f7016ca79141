import { useSignal } from "@preact/signals";
import type { RefObject } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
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

export interface DecisionKeys {
  /** Bind the item's shortcuts, and show their keys, only while this is true. */
  hasKeys: boolean;
  /** False for a moment after the item appears or changes. Its buttons then do nothing. */
  isSteady: boolean;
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
  const root = item.closest("[data-arrows-scroll]");
  const covered = root ? Number.parseFloat(getComputedStyle(root).scrollPaddingTop) || 0 : 0;
  return { root, rootMargin: `${-covered}px 0px 0px` };
}

/**
 * Enters an item that can be decided into the choice of who has the deciding keys. `version` must change
 * whenever what would be decided does.
 */
export function useDecisionKeys(version: string, isCovered: boolean): DecisionKeys {
  const ref = useRef<HTMLElement>(null);
  const target = useRef<KeyTarget>({ element: null, isInView: false, isSteady: false }).current;
  const steadyVersion = useSignal<string | null>(null);
  target.isSteady = steadyVersion.value === version;

  useLayoutEffect(() => {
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
  const keyState = areKeysArmed.value && target.isSteady ? "armed" : "waiting";
  // Showing the keys widens the buttons, which must not move from under a click.
  const takeKeys = () => afterPress(() => chooseKeyTarget(target));
  return {
    hasKeys,
    isSteady: target.isSteady,
    props: { ref, "data-keys": hasKeys ? keyState : undefined, onFocusIn: takeKeys, onMouseDown: takeKeys },
  };
}
