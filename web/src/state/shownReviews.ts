/**
 * Binds a move to a finished status to the review that is on screen, since such a move answers the request.
 *
 * Checked by `e2e/web/accidents.test.mjs`.
 */

import type { Command, ReviewState } from "../api/types";
import { messages } from "../i18n";

const t = messages(
  {
    unread: (id: string) =>
      `${id} was not moved, because it changed while you were reading. Read it again and confirm its notice first.`,
  },
  { unread: (id) => `${id} 在你阅读期间有改动，因此没有移动。请先重新阅读，并确认其中的提示。` },
);

export interface ShownReview {
  id: string;
  state: ReviewState;
  /** Somebody else has changed it, and the person has not acknowledged that yet. */
  isOutdated: boolean;
}

/** For each ticket that is open, by guid, a function that returns its review if one is on screen. */
export const shownReviews = new Map<string, () => ShownReview | null>();

/** Adds the state that was shown to a command that finishes a ticket. Throws if that review is outdated. */
export function boundToReview(command: Command): Command {
  if (command.op !== "edit") return command;
  const { tickets, patch } = command;
  if (patch.status !== "Complete" && patch.status !== "Closed") return command;
  const shown = tickets.flatMap((guid) => shownReviews.get(guid)?.() ?? []);
  const outdated = shown.find(({ isOutdated }) => isOutdated);
  if (outdated) throw new Error(t.unread(outdated.id));
  // A patch expects one state of all its tickets, so a move of several cannot carry one.
  if (!shown[0] || tickets.length > 1) return command;
  return { ...command, patch: { ...patch, expect: { review: shown[0].state, ...patch.expect } } };
}
