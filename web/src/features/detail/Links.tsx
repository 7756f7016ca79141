import { X } from "lucide-preact";
import type { Linked, Ticket } from "../../api/types";
import { edit } from "../../state/commands";
import { linkTo } from "../../state/route";
import { ProgressRing } from "../../ticket/icons";
import { LinkPicker, TicketLine } from "../../ticket/LinkPicker";
import { t as shared } from "../../ticket/messages";
import { fieldNames, isFinished, relationNames } from "../../ticket/vocabulary";
import { Button } from "../../ui/Button";
import { Section } from "../../ui/Section";
import { t } from "./messages";

function Lines({ guid, links }: { guid: string; links: Linked[] }) {
  return (
    <>
      {links.map(({ relation, card }) => (
        <div key={`${relation}:${card.guid}`} class="line reveals">
          <span class="relation">{relationNames[relation]}</span>
          <a class="row grow" {...linkTo({ ticket: card.id })}>
            <TicketLine ticket={card} />
          </a>
          <Button
            small
            class="revealed"
            icon={X}
            label={shared.remove(card.id)}
            onClick={() => edit(guid, { removeLinks: [{ relation, target: card.guid }] })}
          />
        </div>
      ))}
    </>
  );
}

function SubTicketProgress({ links }: { links: Linked[] }) {
  const children = links.filter(({ relation }) => relation === "parent-of");
  const done = children.filter(({ card }) => isFinished(card.status)).length;
  if (children.length === 0) return null;
  return (
    <span class="row faint">
      <ProgressRing done={done} total={children.length} />
      {t.subTickets(done, children.length)}
    </span>
  );
}

export function Links({ ticket: { guid }, links }: { ticket: Ticket; links: Linked[] }) {
  const inbound = links.filter((link) => link.inbound);
  return (
    <>
      <Section title={fieldNames.links}>
        <div>
          <Lines guid={guid} links={links.filter((link) => !link.inbound)} />
          <LinkPicker
            self={guid}
            onPick={(relation, card) => edit(guid, { addLinks: [{ relation, target: card.guid }] })}
          />
        </div>
      </Section>
      {inbound.length > 0 && (
        <Section title={t.linkedBy} aside={<SubTicketProgress links={inbound} />}>
          <div>
            <Lines guid={guid} links={inbound} />
          </div>
        </Section>
      )}
    </>
  );
}
