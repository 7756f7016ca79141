import { Bot } from "lucide-preact";
import type { Claim, Ticket } from "../../api/types";
import { formatAgo } from "../../i18n/format";
import { claimMessages, release, useIsStale } from "../../ticket/claim";
import { Ago } from "../../ui/Ago";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";

/** Shows which agent has claimed the ticket, and whether it is still active. */
export function ClaimNotice({ ticket, claim }: { ticket: Ticket; claim: Claim }) {
  const stale = useIsStale(claim);
  return (
    <Notice icon={Bot} tone={stale ? "warning" : "info"} class="holder">
      <div class="grow">
        <strong>{claimMessages.holds(claim.agent)}</strong> <Ago time={claim.at} />
        <p class="faint">
          {claimMessages.active(formatAgo(claim.activeAt))} {stale && claimMessages.lapsed}
        </p>
      </div>
      <Button small variant="outline" onClick={() => release(ticket)}>
        {claimMessages.release}
      </Button>
    </Notice>
  );
}
