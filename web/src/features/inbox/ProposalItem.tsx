import type { Proposal, Ticket } from "../../api/types";
import type { DecisionProps } from "../../ticket/decisions/Decision";
import { t } from "../../ticket/decisions/messages";
import { ProposalDecision, ProposalHeading } from "../../ticket/decisions/Proposal";
import { ProposedChanges } from "../../ticket/decisions/ProposedChanges";
import { Markdown } from "../../ticket/markdown/Markdown";
import { ItemLayout } from "./ItemLayout";

export function ProposalItem(props: { ticket: Ticket; proposal: Proposal } & DecisionProps) {
  const { ticket, proposal } = props;
  return (
    <ItemLayout label={t.proposal} buttons={<ProposalDecision {...props} />}>
      <div class="request">
        <ProposalHeading proposal={proposal} />
        <Markdown text={proposal.reason} ticket={ticket} />
      </div>
      <ProposedChanges changes={proposal.changes} />
    </ItemLayout>
  );
}
