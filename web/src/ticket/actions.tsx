/** What can be done to a ticket from any view. Each says what it did, and offers to undo it. */

import { Copy, RotateCcw, Trash2 } from "lucide-preact";
import type { Card, Status } from "../api/types";
import { host } from "../platform";
import { edit, run } from "../state/commands";
import { showError, showToast } from "../state/toasts";
import type { MenuItem } from "../ui/Menu";
import { t } from "./messages";
import { statusNames } from "./vocabulary";

type Named = Pick<Card, "guid" | "id">;

export const moveTo = ({ guid, id }: Named, status: Status) =>
  edit(guid, { status }, t.moved(id, statusNames[status]));

export const trash = ({ guid, id }: Named) => run({ op: "trash", tickets: [guid] }, t.trashed(id));

export const restore = ({ guid, id }: Named) => run({ op: "restore", tickets: [guid] }, t.restored(id));

export const approve = ({ guid, id }: Named) =>
  run({ op: "decide", tickets: [guid], verdict: "approved" }, t.approved(id));

export const deny = ({ guid, id }: Named, reason: string, sendBack: boolean) =>
  run({ op: "decide", tickets: [guid], verdict: "denied", reason, sendBack }, t.denied(id));

export const copy = (text: string) =>
  host.copyText(text).then(() => showToast({ text: t.copied(text) }), showError);

/** The last items of a ticket's menu. */
export function commonItems(ticket: Named & Pick<Card, "trashed">): MenuItem[] {
  return [
    { label: t.copyId, icon: <Copy />, select: () => copy(ticket.id) },
    ticket.trashed
      ? { label: t.restore, icon: <RotateCcw />, select: () => restore(ticket) }
      : { label: t.trash, icon: <Trash2 />, danger: true, select: () => trash(ticket) },
  ];
}
