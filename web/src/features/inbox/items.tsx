/** The kinds of thing that await a person. Each has one component, and a line in `itemsOf`. */

import type { ComponentChildren } from "preact";
import type { Detail } from "../../api/types";
import { ConflictBanner, conflictKey, conflictTime } from "../../ticket/decisions/Conflict";
import type { DecisionProps } from "../../ticket/decisions/Decision";
import { ProposalItem } from "./ProposalItem";
import { RequestItem } from "./RequestItem";

interface Item {
  key: string;
  at: string;
  render(props: DecisionProps): ComponentChildren;
}

/** Returns the items oldest first, so that a new one never takes the shortcuts from the one being read. */
export function itemsOf({ ticket, proposals, conflicts }: Detail): Item[] {
  if (ticket.trashed) return [];
  const requests = ticket.request ? [ticket.request] : [];
  const items: Item[] = [
    ...requests.map((request) => ({
      key: `request:${request.target}`,
      at: request.at,
      render: (props: DecisionProps) => <RequestItem ticket={ticket} request={request} {...props} />,
    })),
    ...proposals.map((proposal) => ({
      key: proposal.id,
      at: proposal.at,
      render: (props: DecisionProps) => <ProposalItem ticket={ticket} proposal={proposal} {...props} />,
    })),
    ...conflicts.map((conflict) => ({
      key: conflictKey(conflict),
      at: conflictTime(conflict),
      render: ({ hasKeys }: DecisionProps) => (
        <ConflictBanner ticket={ticket} conflict={conflict} hasKeys={hasKeys} hasEditKey={hasKeys} />
      ),
    })),
  ];
  return items.sort((a, b) => a.at.localeCompare(b.at));
}
