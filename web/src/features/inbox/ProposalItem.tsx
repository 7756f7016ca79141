import type { Proposal, Ticket } from "../../api/types";
import type { Setting } from "../../ticket/decisions/Answer";
import { t } from "../../ticket/decisions/messages";
import { ProposalAnswer, ProposalHeading } from "../../ticket/decisions/Proposal";
import { Wishes } from "../../ticket/decisions/Wishes";
import { Markdown } from "../../ticket/markdown/Markdown";
import { Frame } from "./Frame";

export function ProposalItem(props: { ticket: Ticket; proposal: Proposal } & Setting) {
  const { ticket, proposal } = props;
  return (
    <Frame label={t.proposal} answer={<ProposalAnswer {...props} />}>
      <div class="request">
        <ProposalHeading proposal={proposal} />
        <Markdown text={proposal.reason} ticket={ticket} />
      </div>
      <Wishes wishes={proposal.changes} />
    </Frame>
  );
}
