/**
 * What this tab can undo and redo on this board. The stacks hold only the ids of commands, and last through
 * a reload.
 */

import type { CommandId } from "../api/types";
import { loadForTab, storeForTab } from "../platform/storage";
import { session } from "./session";

export type Direction = "undo" | "redo";

/**
 * The commands of one action of the person, oldest first. A step to redo holds the undos that took an action
 * back, because the server redoes by undoing an undo.
 */
export type Step = CommandId[];

type Stacks = Record<Direction, Step[]>;

const MAX_STEPS = 1000;

let loaded: Stacks | undefined;

const storageKey = (): string => `undo:${session.peek().root}`;

function stacks(): Stacks {
  loaded ??= loadForTab<Stacks>(storageKey()) ?? { undo: [], redo: [] };
  return loaded;
}

function update(change: Partial<Stacks>): void {
  loaded = { ...stacks(), ...change };
  storeForTab(storageKey(), loaded);
}

export const latestStep = (direction: Direction): Step | undefined => stacks()[direction].at(-1);

export function pushStep(direction: Direction, step: Step): void {
  if (step.length > 0) update({ [direction]: [...stacks()[direction], step].slice(-MAX_STEPS) });
}

/** Records something new that the person did. What they had undone before it can no longer be redone by key. */
export function recordAction(step: Step): void {
  if (step.length === 0) return;
  update({ redo: [] });
  pushStep("undo", step);
}

/** Takes the commands out of both stacks, along with any step that this leaves empty. */
export function removeCommands(commands: CommandId[]): void {
  const without = (steps: Step[]): Step[] =>
    steps.map((step) => step.filter((id) => !commands.includes(id))).filter((step) => step.length > 0);
  update({ undo: without(stacks().undo), redo: without(stacks().redo) });
}

/** After an erasure, an undo of an earlier command would seem to have undone the erasure. */
export function forgetUndoable(): void {
  update({ undo: [], redo: [] });
}
