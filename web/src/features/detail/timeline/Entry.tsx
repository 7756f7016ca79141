import { useSignal } from "@preact/signals";
import { Bot, Import, RotateCcw, User } from "lucide-preact";
import type { Delta, Event, Ticket } from "../../../api/types";
import { Markdown } from "../../../markdown/Markdown";
import { edit } from "../../../state/commands";
import { language } from "../../../state/preferences";
import { actorName } from "../../../ticket/vocabulary";
import { Ago } from "../../../ui/Ago";
import { Button } from "../../../ui/Button";
import { TextDiff } from "../../../ui/TextDiff";
import { t } from "../messages";
import type { ProseField } from "../Prose";
import { isProse } from "./coalesce";
import { describe, wordsOf } from "./describe";

const ICONS = { person: User, agent: Bot, import: Import };

function summary(changes: Delta[]): string {
  // A note that comes with other changes is about them, and shows beneath them.
  const others = changes.filter(({ field, to }) => field !== "note" || to === null);
  return new Intl.ListFormat(language.value).format((others.length > 0 ? others : changes).map(describe));
}

/** What one command did to the ticket. */
export function Entry({ ticket, event: { by, at, undoes, changes } }: { ticket: Ticket; event: Event }) {
  const Icon = ICONS[by.kind];
  const words = changes.map(wordsOf).filter(Boolean).join("\n\n");
  return (
    <li class="entry">
      <span class="avatar" data-kind={by.kind}>
        <Icon />
      </span>
      <div class="entry-body">
        <p>
          <strong>{actorName(by)}</strong>{" "}
          {by.kind === "agent" && by.name && <span class="visually-hidden">({t.agent}) </span>}
          {summary(changes)} {undoes && <span class="chip">{t.undo}</span>} <Ago time={at} />
        </p>
        {words && (
          <div class="entry-words">
            <Markdown text={words} ticket={ticket} />
          </div>
        )}
        {changes.filter(isProse).map(({ field, from, to }) => (
          <Revision key={field} ticket={ticket} field={field} from={from ?? ""} to={to ?? ""} />
        ))}
      </div>
    </li>
  );
}

function Revision({
  ticket,
  field,
  from,
  to,
}: {
  ticket: Ticket;
  field: ProseField;
  from: string;
  to: string;
}) {
  const open = useSignal(false);
  const restore = () =>
    edit(ticket.guid, { [field]: from, expect: { [field]: ticket[field] } }, t.restoredText);
  return (
    <>
      <div class="row wrap">
        <Button
          small
          class="revision-toggle"
          aria-expanded={open.value}
          onClick={() => {
            open.value = !open.value;
          }}
        >
          {open.value ? t.hideChanges : t.showChanges}
        </Button>
        {open.value && from && from !== ticket[field] && (
          <Button small icon={RotateCcw} onClick={restore}>
            {t.restoreText}
          </Button>
        )}
      </div>
      {open.value && <TextDiff from={from} to={to} />}
    </>
  );
}
