import { FileDiff, Pencil } from "lucide-preact";
import type { Command, Proposal, Ticket } from "../../api/types";
import { useShortcuts } from "../../shortcuts/bindings";
import { run } from "../../state/commands";
import { draft } from "../../state/drafts";
import { Button } from "../../ui/Button";
import { Markdown } from "../markdown/Markdown";
import { actorName } from "../vocabulary";
import { amendment, type Edits, isAmendable, isNewTag } from "./amendment";
import {
  DecisionButtons,
  DecisionForm,
  DecisionHeading,
  type DecisionProps,
  useDecisionForm,
} from "./Decision";
import { t } from "./messages";
import { ProposedChanges } from "./ProposedChanges";
import { ValueInput } from "./ValueInput";

interface Props {
  ticket: Ticket;
  proposal: Proposal;
}

export function ProposalHeading({ proposal: { by, at } }: Pick<Props, "proposal">) {
  return <DecisionHeading icon={FileDiff} text={t.proposes(actorName(by))} at={at} />;
}

export function ProposalDecision({ ticket, proposal, ...decisionProps }: Props & DecisionProps) {
  const name = `${ticket.guid}:${proposal.id}`;
  const edits = draft<Edits | null>(`${name}:edits`, null);
  const amending = useDecisionForm(edits.peek() !== null);
  const canAmend = proposal.changes.some(isAmendable);
  useShortcuts(decisionProps.hasKeys && canAmend ? { amend: amending.open } : {});

  async function decide(decision: Pick<Command & { op: "decide" }, "verdict" | "reason" | "patch">) {
    const done = decision.verdict === "approved" ? t.accepted : t.denied;
    const applied = await run(
      { op: "decide", tickets: [ticket.guid], proposal: proposal.id, ...decision },
      done(ticket.id),
    );
    if (applied) edits.value = null;
    return applied;
  }
  async function acceptAmended() {
    const patch = amendment(proposal.changes, edits.value ?? {});
    const applied = await decide({ verdict: "approved", patch });
    if (!applied) decisionProps.onRefused?.();
  }

  if (amending.isOpen) {
    return (
      <DecisionForm form={amending} submit={t.acceptAmended} onSubmit={acceptAmended}>
        <div class="amendments">
          {proposal.changes.map(
            (change, index) =>
              isAmendable(change) && (
                <ValueInput
                  key={index}
                  field={change.field}
                  placeholder={isNewTag(change) ? t.dropHint : undefined}
                  value={edits.value?.[index] ?? change.to ?? ""}
                  onChange={(value) => {
                    edits.value = { ...edits.value, [index]: value };
                  }}
                />
              ),
          )}
        </div>
        {!proposal.changes.every(isAmendable) && <p class="faint">{t.restAsProposed}</p>}
      </DecisionForm>
    );
  }
  return (
    <DecisionButtons
      {...decisionProps}
      name={name}
      approveLabel={t.accept}
      approve={() => decide({ verdict: "approved" })}
      deny={(reason) => decide({ verdict: "denied", reason })}
      extraButton={
        canAmend && (
          <Button
            variant="outline"
            icon={Pencil}
            keys={decisionProps.hasKeys ? "e" : undefined}
            onClick={amending.open}
          >
            {t.amend}
          </Button>
        )
      }
    />
  );
}

export function ProposalBanner({ ticket, proposal }: Props) {
  return (
    <section class="request" aria-label={t.proposal}>
      <ProposalHeading proposal={proposal} />
      <Markdown text={proposal.reason} ticket={ticket} />
      <ProposedChanges changes={proposal.changes} />
      <ProposalDecision ticket={ticket} proposal={proposal} hasKeys={false} />
    </section>
  );
}
