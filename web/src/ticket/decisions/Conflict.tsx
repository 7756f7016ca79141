import "./conflict.css";
import { GitMerge, Pencil } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Conflict, ConflictValue, FieldKind, Patch, Ticket } from "../../api/types";
import { useShortcuts } from "../../shortcuts/bindings";
import { KEYMAP } from "../../shortcuts/keymap";
import { run } from "../../state/commands";
import { draft } from "../../state/drafts";
import { session } from "../../state/session";
import { Ago } from "../../ui/Ago";
import { Button } from "../../ui/Button";
import { TextDiff } from "../../ui/TextDiff";
import { fieldNoun } from "../fields";
import { actorName } from "../vocabulary";
import { isPatchField } from "./amendment";
import { DecisionForm, DecisionHeading, leaveForm, SignInFirst, useDecisionForm } from "./Decision";
import { t } from "./messages";
import { formatValue } from "./ProposedChanges";
import { ValueInput } from "./ValueInput";

const TEXT_FIELDS: FieldKind[] = ["title", "description", "verifyCriteria", "task", "note", "blocked"];
const KEYS = [KEYMAP.keepFirst[0], KEYMAP.keepSecond[0]];

export const conflictKey = ({ values }: Conflict) => values.map(({ id }) => id).join();

/** When the last of its values was written. */
export const conflictTime = ({ values }: Conflict) =>
  values
    .map(({ at }) => at)
    .sort()
    .at(-1) ?? "";

function patchFor(ticket: Ticket, field: FieldKind, value: string): Patch {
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
  const customValue = draft<string | null>(`${ticket.guid}:conflict:${field}`, null);
  const customForm = useDecisionForm(customValue.peek() !== null);
  const busy = useRef(false);

  const [shown, second] = values;
  const text = customValue.value ?? shown?.value ?? "";
  const done = t.settled(fieldNoun(field), ticket.id);
  const settleOn = ({ id }: ConflictValue) => run({ op: "settle", ticket: ticket.guid, values: [id] }, done);

  async function submit(send: () => Promise<unknown>) {
    if (busy.current) return;
    busy.current = true;
    leaveForm();
    if (await send()) customValue.value = null;
    busy.current = false;
  }
  function keep(candidate: ConflictValue | undefined) {
    if (candidate) void submit(() => settleOn(candidate));
  }

  const keepCustom = () =>
    submit(async () => {
      const patch = patchFor(ticket, field, text);
      const applied = await run({ op: "edit", tickets: [ticket.guid], patch }, done);
      // Writing the value that shows changes nothing, and so would leave the conflict open.
      if (applied && !applied.command && shown) return settleOn(shown);
      return applied;
    });

  const canWrite = person && isPatchField(field);
  const picksByKey = person && hasKeys && !customForm.isOpen;
  useShortcuts({
    ...(picksByKey && { keepFirst: () => keep(shown), keepSecond: () => keep(second) }),
    ...(canWrite && hasEditKey && { amend: customForm.open }),
  });

  const heading = field === "tick" ? t.taskConflict(item ?? "") : t.conflict(fieldNoun(field));
  return (
    <section class="request conflict" aria-label={heading}>
      <DecisionHeading icon={GitMerge} text={heading} at={conflictTime(conflict)} />
      <ul class="rivals">
        {values.map((candidate, index) => (
          <Candidate
            key={candidate.id}
            conflict={conflict}
            candidate={candidate}
            against={index === 0 ? second : shown}
          >
            {person && (
              <Button
                variant="outline"
                keys={picksByKey ? KEYS[index] : undefined}
                onClick={() => keep(candidate)}
              >
                {t.keep}
              </Button>
            )}
          </Candidate>
        ))}
      </ul>
      {!person && <SignInFirst />}
      {canWrite &&
        (customForm.isOpen ? (
          <DecisionForm form={customForm} submit={t.keepOwn} onSubmit={keepCustom}>
            <div class="amendments">
              <ValueInput
                field={field}
                value={text}
                onChange={(value) => {
                  customValue.value = value;
                }}
              />
            </div>
          </DecisionForm>
        ) : (
          <Button icon={Pencil} keys={hasEditKey ? KEYMAP.amend[0] : undefined} onClick={customForm.open}>
            {t.writeOwn}
          </Button>
        ))}
    </section>
  );
}

interface ValueProps {
  conflict: Conflict;
  candidate: ConflictValue;
  /** In a text, the words that this other value lacks are marked. */
  against: ConflictValue | undefined;
  children: ComponentChildren;
}

function Candidate({ conflict, candidate, against, children }: ValueProps) {
  const text = formatValue(conflict, candidate.value);
  return (
    <li class="rival">
      <p class="row">
        <strong class="truncate">{actorName(candidate.by)}</strong>
        <Ago time={candidate.at} />
        {candidate === conflict.values[0] && <span class="chip push">{t.showing}</span>}
      </p>
      {text && against?.value && TEXT_FIELDS.includes(conflict.field) ? (
        <TextDiff from={against.value} to={text} />
      ) : (
        <p class={text ? "diff" : "diff none"}>{text || t.none}</p>
      )}
      {children}
    </li>
  );
}
