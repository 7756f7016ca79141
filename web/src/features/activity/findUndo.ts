/** One agent's feed does not list a person's undos, so the way back from an undone entry is looked up. */

import { api } from "../../api/client";
import type { CommandId, Event } from "../../api/types";

/** Follows an undo back, through any redos, to the change that it is about. */
function originOf(event: Event, history: Event[]): Event {
  const target = history.slice(0, history.indexOf(event)).find(({ command }) => command === event.undoes);
  return target ? originOf(target, history) : event;
}

/** Returns the undo that has taken `undone` back and still stands. */
export async function findUndoOf(undone: Event): Promise<CommandId | undefined> {
  const history = await api.history(undone.subject);
  const later = history.slice(history.findIndex(({ command }) => command === undone.command) + 1);
  const undos = later.filter(({ undoes, isRedo, isUndone }) => undoes && !isRedo && !isUndone);
  const own = undos.findLast((undo) => originOf(undo, history).command === undone.command);
  // An undo of all that an agent did names only its last command on the ticket.
  const isOfLaterWork = (undo: Event): boolean => {
    const origin = originOf(undo, history);
    return later.includes(origin) && origin.by.kind === "agent" && origin.by.name === undone.by.name;
  };
  return (own ?? undos.findLast(isOfLaterWork))?.command;
}
