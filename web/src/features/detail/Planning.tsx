/** Who has a ticket, when, and on which branch. */

import type { Ticket } from "../../api/types";
import { onKeys } from "../../shortcuts/keys";
import { Due, isOverdue } from "../../ticket/Due";
import { classes } from "../../ui/classes";
import { Section } from "../../ui/Section";
import { t } from "./messages";
import { EditState, TextField, useTicketText } from "./TextField";

type Field = "assignee" | "branch" | "startDate" | "dueDate";

interface Props {
  ticket: Ticket;
  field: Field;
}

const useField = ({ ticket, field }: Props) =>
  useTicketText(ticket.guid, field, ticket[field] ?? "", (text) => ({ [field]: text }));

function Words(props: Props) {
  return <TextField class="grow" edit={useField(props)} label={t[props.field]} placeholder={t.notSet} />;
}

/** Saved on leaving or by Enter, since a year that is half typed is a date too. */
function Day(props: Props) {
  const edit = useField(props);
  function onBlur({ currentTarget: input }: { currentTarget: HTMLInputElement }) {
    if (input.validity.badInput) {
      edit.discard();
      input.value = edit.text.value;
    }
    edit.leave();
  }
  return (
    <div class="text-field grow">
      <input
        type="date"
        class={classes(!edit.text.value && "unset")}
        max="9999-12-31"
        aria-label={t[props.field]}
        value={edit.text.value}
        onInput={({ currentTarget }) => edit.type(currentTarget.value)}
        onFocus={() => {
          edit.focused.value = true;
        }}
        onBlur={onBlur}
        onKeyDown={(event) =>
          onKeys({ Enter: () => event.currentTarget.validity.badInput || edit.save() })(event)
        }
      />
      <EditState edit={edit} />
    </div>
  );
}

const INPUTS = [
  ["assignee", Words],
  ["branch", Words],
  ["startDate", Day],
  ["dueDate", Day],
] as const;

export function Planning({ ticket }: { ticket: Ticket }) {
  return (
    <Section title={t.planning} aside={isOverdue(ticket) && <Due ticket={ticket} />}>
      <div class="planning">
        {INPUTS.map(([field, Input]) => (
          <div key={field} class="line">
            <span class="relation">{t[field]}</span>
            <Input ticket={ticket} field={field} />
          </div>
        ))}
      </div>
    </Section>
  );
}
