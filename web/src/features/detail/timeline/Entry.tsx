import { useSignal } from "@preact/signals";
import { Bot, Import, RotateCcw, User } from "lucide-preact";
import type { Delta, Event, Ticket } from "../../../api/types";
import { Markdown } from "../../../markdown/Markdown";
import { edit } from "../../../state/commands";
import { language } from "../../../state/preferences";
import { actorName, fieldNames } from "../../../ticket/vocabulary";
import { Ago } from "../../../ui/Ago";
import { Button } from "../../../ui/Button";
import { TextDiff } from "../../../ui/TextDiff";
import { t } from "../messages";
import { isProse, type ProseDelta } from "./coalesce";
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
  const edits = changes.filter(isProse);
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
        {edits.length > 0 && <Revisions ticket={ticket} edits={edits} />}
      </div>
    </li>
  );
}

function Revisions({ ticket, edits }: { ticket: Ticket; edits: ProseDelta[] }) {
  const open = useSignal(false);
  return (
    <>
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
      {open.value && edits.map((delta) => <Revision key={delta.field} ticket={ticket} delta={delta} />)}
    </>
  );
}

function Revision({ ticket, delta: { field, from, to } }: { ticket: Ticket; delta: ProseDelta }) {
  const restore = () =>
    edit(ticket.guid, { [field]: from, expect: { [field]: ticket[field] } }, t.restoredText);
  return (
    <>
      <div class="row wrap">
        <span class="faint grow">{fieldNames[field]}</span>
        {from && from !== ticket[field] && (
          <Button small icon={RotateCcw} onClick={restore}>
            {t.restoreText}
          </Button>
        )}
      </div>
      <TextDiff from={from ?? ""} to={to ?? ""} />
    </>
  );
}
