/**
 * Which item the deciding keys act on, and whether they act at all.
 *
 * Invariant: a key decides only the one item that is in view and shows the keys, and only after it has
 * shown them for a moment. A held key, a quick second press and a run of typing decide nothing.
 *
 * Checked by `e2e/web/approval.test.mjs`.
 */

import { computed, signal } from "@preact/signals";
import type { Shortcut } from "./keymap";
import { isTyping } from "./typing";

/** How long a new item, or one that has just been given the keys, cannot be decided. */
export const ARMING_MS = 500;

export const DECIDING: readonly Shortcut[] = ["approve", "keepFirst", "keepSecond", "acknowledge"];

/** Something on screen that a person can decide. */
export interface KeyTarget {
  element: HTMLElement | null;
  isInView: boolean;
  /** What it shows has stayed the same for a moment. */
  isSteady: boolean;
}

const targets = new Set<KeyTarget>();
/** The item that the person last clicked or moved the focus into. */
let chosen: KeyTarget | null = null;
const hasWaited = signal(false);
let timer: number | undefined;

export const keyHolder = signal<KeyTarget | null>(null);
export const areKeysArmed = computed(() => hasWaited.value && !isTyping.value);

function disarmBriefly(): void {
  hasWaited.value = false;
  clearTimeout(timer);
  timer = setTimeout(() => {
    hasWaited.value = true;
  }, ARMING_MS);
}

function inPageOrder(a: KeyTarget, b: KeyTarget): number {
  if (!a.element || !b.element) return 0;
  return a.element.compareDocumentPosition(b.element) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1;
}

/** Gives the keys to the item that the person chose while it is in view, and otherwise to the first in view. */
export function assignKeys(): void {
  const inView = [...targets].filter(({ isInView }) => isInView).sort(inPageOrder);
  const holder = inView.find((target) => target === chosen) ?? inView[0] ?? null;
  if (holder === keyHolder.peek()) return;
  keyHolder.value = holder;
  disarmBriefly();
}

export function chooseKeyTarget(target: KeyTarget): void {
  chosen = target;
  assignKeys();
}

/** Returns a function that removes the target again. */
export function addKeyTarget(target: KeyTarget): () => void {
  targets.add(target);
  return () => {
    targets.delete(target);
    assignKeys();
  };
}

function isUncovered(button: Element): boolean {
  const { x, y, width, height } = button.getBoundingClientRect();
  return button.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}

/** Judges one press of a deciding key. A press that comes too early starts the wait again. */
export function mayDecide(shortcut: Shortcut, { repeat }: KeyboardEvent): boolean {
  const holder = keyHolder.peek();
  const button = holder?.element?.querySelector(`[data-shortcut="${shortcut}"]`);
  if (!holder || !button) return false;
  const isArmed = !repeat && holder.isSteady && areKeysArmed.peek();
  if (isArmed && isUncovered(button)) return true;
  if (isArmed) button.scrollIntoView({ block: "center" });
  disarmBriefly();
  return false;
}
