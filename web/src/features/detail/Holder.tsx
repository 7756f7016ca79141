import { Bot } from "lucide-preact";
import type { Claim, Ticket } from "../../api/types";
import { formatAgo } from "../../i18n/format";
import { claimWords, release, useIsStale } from "../../ticket/claim";
import { Ago } from "../../ui/Ago";
import { Button } from "../../ui/Button";
import { Notice } from "../../ui/Notice";

/** Shows which agent has claimed the ticket, and whether it is still active. */
export function Holder({ ticket, claim }: { ticket: Ticket; claim: Claim }) {
  const stale = useIsStale(claim);
  return (
    <Notice icon={Bot} tone={stale ? "warning" : "info"} class="holder">
      <div class="grow">
        <strong>{claimWords.holds(claim.agent)}</strong> <Ago time={claim.at} />
        <p class="faint">
          {claimWords.active(formatAgo(claim.activeAt))} {stale && claimWords.lapsed}
        </p>
      </div>
      <Button small variant="outline" onClick={() => release(ticket)}>
        {claimWords.release}
      </Button>
    </Notice>
  );
}
