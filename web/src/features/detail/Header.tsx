import { Ban, Ellipsis, X } from "lucide-preact";
import type { Ticket } from "../../api/types";
import { shortcutTip } from "../../shortcuts/keys";
import { edit } from "../../state/commands";
import { session } from "../../state/session";
import { commonItems, copy } from "../../ticket/actions";
import { t as shared } from "../../ticket/messages";
import { Unpushed } from "../../ticket/Unpushed";
import { Button } from "../../ui/Button";
import { Menu, type MenuItem } from "../../ui/Menu";
import { t as ui } from "../../ui/messages";
import { Conversation } from "./Conversation";
import { t } from "./messages";

function menuItems(ticket: Ticket): MenuItem[] {
  const block = { label: t.markBlocked, icon: <Ban />, select: () => edit(ticket.guid, { blocked: true }) };
  const moves = session.value.projects
    .filter(({ guid }) => guid !== ticket.project)
    .map(({ guid, name, prefix }) => ({
      label: name,
      hint: prefix,
      group: t.moveToProject,
      select: () => edit(ticket.guid, { project: guid }),
    }));
  return [...(ticket.blocked === null ? [block] : []), ...commonItems(ticket), ...moves];
}

export function Header({ ticket, onClose }: { ticket: Ticket; onClose(): void }) {
  return (
    <header class="detail-header">
      <h2>
        <Button title={shared.copyId} onClick={() => copy(ticket.id)}>
          {ticket.id}
        </Button>
      </h2>
      <Unpushed guid={ticket.guid} withLabel />
      <span class="push" />
      <Conversation ticket={ticket} />
      <Menu
        icon={Ellipsis}
        label={shared.actions(ticket.id)}
        placement="bottom-end"
        items={() => menuItems(ticket)}
      />
      <Button icon={X} label={ui.close} title={shortcutTip("close")} onClick={onClose} />
    </header>
  );
}
