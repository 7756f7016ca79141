import { FileDiff, Pencil } from "lucide-preact";
import type { Command, Proposal, Ticket } from "../../api/types";
import { useShortcuts } from "../../shortcuts/bindings";
import { run } from "../../state/commands";
import { draft } from "../../state/drafts";
import { Button } from "../../ui/Button";
import { Markdown } from "../markdown/Markdown";
import { actorName } from "../vocabulary";
import { Amend } from "./Amend";
import { Answer, Asking, Form, type Setting, useForm } from "./Answer";
import { amendment, type Edits, isAmendable, isNewTag } from "./amendment";
import { t } from "./messages";
import { Wishes } from "./Wishes";

interface Props {
  ticket: Ticket;
  proposal: Proposal;
}

export function ProposalHeading({ proposal: { by, at } }: Pick<Props, "proposal">) {
  return <Asking icon={FileDiff} text={t.proposes(actorName(by))} at={at} />;
}

export function ProposalAnswer({ ticket, proposal, ...setting }: Props & Setting) {
  const name = `${ticket.guid}:${proposal.id}`;
  const edits = draft<Edits | null>(`${name}:edits`, null);
  const amending = useForm(edits.peek() !== null);
  const canAmend = proposal.changes.some(isAmendable);
  useShortcuts(setting.hasKeys && canAmend ? { amend: amending.open } : {});

  async function rule(ruling: Pick<Command & { op: "decide" }, "verdict" | "reason" | "patch">) {
    const done = ruling.verdict === "approved" ? t.accepted : t.denied;
    const applied = await run(
      { op: "decide", tickets: [ticket.guid], proposal: proposal.id, ...ruling },
      done(ticket.id),
    );
    if (applied) edits.value = null;
    return applied;
  }
  async function acceptAmended() {
    const patch = amendment(proposal.changes, edits.value ?? {});
    const applied = await rule({ verdict: "approved", patch });
    if (!applied) setting.onRefused?.();
  }

  if (amending.isOpen) {
    return (
      <Form form={amending} submit={t.acceptAmended} onSubmit={acceptAmended}>
        <div class="amendments">
          {proposal.changes.map(
            (wish, index) =>
              isAmendable(wish) && (
                <Amend
                  key={index}
                  field={wish.field}
                  placeholder={isNewTag(wish) ? t.dropHint : undefined}
                  value={edits.value?.[index] ?? wish.to ?? ""}
                  onChange={(value) => {
                    edits.value = { ...edits.value, [index]: value };
                  }}
                />
              ),
          )}
        </div>
        {!proposal.changes.every(isAmendable) && <p class="faint">{t.restAsProposed}</p>}
      </Form>
    );
  }
  return (
    <Answer
      {...setting}
      name={name}
      yes={t.accept}
      approve={() => rule({ verdict: "approved" })}
      deny={(reason) => rule({ verdict: "denied", reason })}
      otherAnswer={
        canAmend && (
          <Button
            variant="outline"
            icon={Pencil}
            keys={setting.hasKeys ? "e" : undefined}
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
      <Wishes wishes={proposal.changes} />
      <ProposalAnswer ticket={ticket} proposal={proposal} hasKeys={false} />
    </section>
  );
}
