import type { Proposal, Ticket } from "../../api/types";
import { Markdown } from "../../markdown/Markdown";
import type { Setting } from "../detail/decision/Answer";
import { t } from "../detail/decision/messages";
import { ProposalAnswer, ProposalHeading } from "../detail/decision/Proposal";
import { Wishes } from "../detail/decision/Wishes";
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
