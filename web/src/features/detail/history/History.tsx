import "../../../ticket/history/history.css";
import { useSignal } from "@preact/signals";
import { useQuery } from "@tanstack/preact-query";
import { useMemo, useRef } from "preact/hooks";
import type { Ticket } from "../../../api/types";
import { LoadFailure } from "../../../common/LoadFailure";
import { useShortcuts } from "../../../shortcuts/bindings";
import { onKeys } from "../../../shortcuts/keys";
import { edit } from "../../../state/commands";
import { draft, submitDraft } from "../../../state/drafts";
import { historyQuery } from "../../../state/queries";
import { Button } from "../../../ui/Button";
import { Section } from "../../../ui/Section";
import { TextArea } from "../../../ui/TextArea";
import { t } from "../messages";
import { coalesce } from "./coalesce";
import { Entry } from "./Entry";

const PAGE_SIZE = 50;

/** Notes and changes in one list, oldest first, and the place to add a note. */
export function History({ ticket }: { ticket: Ticket }) {
  const { data, error } = useQuery(historyQuery(ticket.guid));
  const events = useMemo(() => coalesce(data ?? []), [data]);
  const shown = useSignal(PAGE_SIZE);
  const hidden = Math.max(0, events.length - shown.value);

  return (
    <div class="timeline">
      <Section
        title={t.activity}
        aside={
          hidden > 0 && (
            <Button
              small
              onClick={() => {
                shown.value += PAGE_SIZE;
              }}
            >
              {t.earlier(Math.min(hidden, PAGE_SIZE))}
            </Button>
          )
        }
      >
        {error && !data && <LoadFailure error={error} />}
        <ol>
          {events.slice(hidden).map((event, index) => (
            <Entry key={hidden + index} ticket={ticket} event={event} />
          ))}
        </ol>
        <NoteComposer guid={ticket.guid} />
      </Section>
    </div>
  );
}

function NoteComposer({ guid }: { guid: string }) {
  const text = draft(`${guid}:note`, "");
  const input = useRef<HTMLTextAreaElement>(null);
  useShortcuts({ note: () => input.current?.focus() });
  const submit = () => submitDraft(text, (note) => edit(guid, { note }), "\n\n");

  return (
    <div class="composer boxed">
      <TextArea
        ref={input}
        label={t.note}
        placeholder={t.noteHint}
        value={text.value}
        onText={(typed) => {
          text.value = typed;
        }}
        onKeyDown={onKeys({ "mod+Enter": submit })}
      />
      <Button
        small
        class="push"
        variant={text.value.trim() ? "primary" : "ghost"}
        keys="mod+Enter"
        disabled={!text.value.trim()}
        onClick={submit}
      >
        {t.addNote}
      </Button>
    </div>
  );
}
