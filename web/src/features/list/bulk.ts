/** What can be done to many tickets. Each is one command, so it is refused whole and undone whole. */

import type { Card, Command, Patch, Priority, Status } from "../../api/types";
import { run } from "../../state/commands";
import { priorityNames, statusNames } from "../../ticket/vocabulary";
import { t } from "./messages";
import { clearSelection, selection, setSelected } from "./selection";

export function bulkActions(cards: Card[]) {
  const tickets = cards.map(({ guid }) => guid);
  const count = tickets.length;
  const editing = (patch: Patch): Command => ({ op: "edit", tickets, patch });

  /** For what takes the tickets elsewhere. A refusal leaves them selected, for another try. */
  async function finish(command: Command, done: string): Promise<void> {
    if (await run(command, done)) setSelected(cards, false);
  }
  async function amend(patch: Patch, done: string): Promise<void> {
    const applied = await run(editing(patch), done);
    setSelected(applied?.tickets.filter(({ guid }) => selection.value.has(guid)) ?? [], true);
  }

  return {
    move: (status: Status) => finish(editing({ status }), t.moved(count, statusNames[status])),
    prioritise: (priority: Priority) => amend({ priority }, t.prioritised(count, priorityNames[priority])),
    tag: (tag: string) => amend({ addTags: [tag] }, t.tagged(count, tag)),
    untag: (tag: string) => amend({ removeTags: [tag] }, t.untagged(count, tag)),
    archive: () => finish(editing({ archived: true }), t.archived(count)),
    unarchive: () => finish(editing({ archived: false }), t.restored(count)),
    trash: () => finish({ op: "trash", tickets }, t.trashed(count)),
    restore: () => finish({ op: "restore", tickets }, t.restored(count)),
    clear: clearSelection,
  };
}
