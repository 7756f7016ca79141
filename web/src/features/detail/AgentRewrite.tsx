import { useSignal } from "@preact/signals";
import { useQuery } from "@tanstack/preact-query";
import { Bot } from "lucide-preact";
import type { Event, Ticket } from "../../api/types";
import { language } from "../../i18n/language";
import { historyQuery } from "../../state/queries";
import { Revision } from "../../ticket/history/Revision";
import type { ProseField } from "../../ticket/proseField";
import { actorName } from "../../ticket/vocabulary";
import { Ago } from "../../ui/Ago";
import { Button } from "../../ui/Button";
import { t } from "./messages";

/**
 * If agents were the last to edit a text, shows who they were and offers the text from before their edits.
 */
export function AgentRewrite({ ticket, field }: { ticket: Ticket; field: ProseField }) {
  const history = useQuery(historyQuery(ticket.guid)).data ?? [];
  const open = useSignal(false);
  const editIn = ({ changes }: Event) => changes.find((delta) => delta.field === field);
  const edits = history.filter(editIn);
  const byAgents = edits.slice(edits.findLastIndex(({ by }) => by.kind !== "agent") + 1);
  const first = byAgents[0];
  const last = byAgents.at(-1);
  const from = first && editIn(first)?.from;
  if (!from || !last || from === ticket[field]) return null;

  const names = new Set(byAgents.map(({ by }) => actorName(by)));
  return (
    <>
      <Button
        small
        class="overwritten"
        icon={Bot}
        aria-expanded={open.value}
        onClick={() => {
          open.value = !open.value;
        }}
      >
        <span class="truncate">{t.rewritten(new Intl.ListFormat(language.value).format(names))}</span>
        <Ago time={last.at} />
      </Button>
      {open.value && <Revision ticket={ticket} delta={{ field, item: null, from, to: ticket[field] }} />}
    </>
  );
}
