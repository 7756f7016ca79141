import "./conflict.css";
import { GitMerge, Pencil } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Conflict, ConflictValue, DeltaField, Patch, Ticket } from "../../api/types";
import { useShortcuts } from "../../shortcuts/bindings";
import { KEYMAP } from "../../shortcuts/keymap";
import { run } from "../../state/commands";
import { draft } from "../../state/drafts";
import { session } from "../../state/session";
import { Ago } from "../../ui/Ago";
import { Button } from "../../ui/Button";
import { TextDiff } from "../../ui/TextDiff";
import { nounOf } from "../history/describe";
import { actorName } from "../vocabulary";
import { Amend } from "./Amend";
import { Asking, Form, leaveForm, SignInFirst, useForm } from "./Answer";
import { isPlain } from "./amendment";
import { t } from "./messages";
import { inWords } from "./Wishes";

const TEXTS: DeltaField[] = ["title", "description", "verifyCriteria", "task", "note", "blocked"];
const KEYS = [KEYMAP.keepFirst[0], KEYMAP.keepSecond[0]];

export const conflictKey = ({ values }: Conflict) => values.map(({ id }) => id).join();

/** When the last of its values was written. */
export const conflictTime = ({ values }: Conflict) =>
  values
    .map(({ at }) => at)
    .sort()
    .at(-1) ?? "";

function patchFor(ticket: Ticket, field: DeltaField, value: string): Patch {
  const guarded = field === "title" || field === "description" || field === "verifyCriteria";
  return { [field]: value, ...(guarded && { expect: { [field]: ticket[field] } }) };
}

interface Props {
  ticket: Ticket;
  conflict: Conflict;
  /** Of the conflicts on screen, this is the one that the "keep" shortcuts act on. */
  hasKeys: boolean;
  /**
   * The shortcut for another value acts on this conflict too. The ticket panel uses that key for the
   * description.
   */
  hasEditKey?: boolean;
}

/**
 * Shows the values that clones gave a field at the same time, and lets a person choose one or enter
 * another.
 */
export function ConflictBanner({ ticket, conflict, hasKeys, hasEditKey }: Props) {
  const { field, item, values } = conflict;
  const { person } = session.value;
  const own = draft<string | null>(`${ticket.guid}:conflict:${field}`, null);
  const writing = useForm(own.peek() !== null);
  const busy = useRef(false);

  const [shown, second] = values;
  const text = own.value ?? shown?.value ?? "";
  const done = t.settled(nounOf(field), ticket.id);
  const settleOn = ({ id }: ConflictValue) => run({ op: "settle", ticket: ticket.guid, values: [id] }, done);

  async function answer(send: () => Promise<unknown>) {
    if (busy.current) return;
    busy.current = true;
    leaveForm();
    if (await send()) own.value = null;
    busy.current = false;
  }
  function keep(rival: ConflictValue | undefined) {
    if (rival) void answer(() => settleOn(rival));
  }

  const keepOwn = () =>
    answer(async () => {
      const patch = patchFor(ticket, field, text);
      const applied = await run({ op: "edit", tickets: [ticket.guid], patch }, done);
      // Writing the value that shows changes nothing, and so would leave the conflict open.
      if (applied && !applied.command && shown) return settleOn(shown);
      return applied;
    });

  const canWrite = person && isPlain(field);
  const picksByKey = person && hasKeys && !writing.isOpen;
  useShortcuts({
    ...(picksByKey && { keepFirst: () => keep(shown), keepSecond: () => keep(second) }),
    ...(canWrite && hasEditKey && { amend: writing.open }),
  });

  const heading = field === "tick" ? t.taskConflict(item ?? "") : t.conflict(nounOf(field));
  return (
    <section class="request conflict" aria-label={heading}>
      <Asking icon={GitMerge} text={heading} at={conflictTime(conflict)} />
      <ul class="rivals">
        {values.map((rival, index) => (
          <Value key={rival.id} conflict={conflict} rival={rival} against={index === 0 ? second : shown}>
            {person && (
              <Button
                variant="outline"
                keys={picksByKey ? KEYS[index] : undefined}
                onClick={() => keep(rival)}
              >
                {t.keep}
              </Button>
            )}
          </Value>
        ))}
      </ul>
      {!person && <SignInFirst />}
      {canWrite &&
        (writing.isOpen ? (
          <Form form={writing} submit={t.keepOwn} onSubmit={keepOwn}>
            <div class="amendments">
              <Amend
                field={field}
                value={text}
                onChange={(value) => {
                  own.value = value;
                }}
              />
            </div>
          </Form>
        ) : (
          <Button icon={Pencil} keys={hasEditKey ? KEYMAP.amend[0] : undefined} onClick={writing.open}>
            {t.writeOwn}
          </Button>
        ))}
    </section>
  );
}

interface ValueProps {
  conflict: Conflict;
  rival: ConflictValue;
  /** In a text, the words that this other value lacks are marked. */
  against: ConflictValue | undefined;
  children: ComponentChildren;
}

function Value({ conflict, rival, against, children }: ValueProps) {
  const words = inWords(conflict, rival.value);
  return (
    <li class="rival">
      <p class="row">
        <strong class="truncate">{actorName(rival.by)}</strong>
        <Ago time={rival.at} />
        {rival === conflict.values[0] && <span class="chip push">{t.showing}</span>}
      </p>
      {words && against?.value && TEXTS.includes(conflict.field) ? (
        <TextDiff from={against.value} to={words} />
      ) : (
        <p class={words ? "diff" : "diff none"}>{words || t.none}</p>
      )}
      {children}
    </li>
  );
}
