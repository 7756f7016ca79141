/** The parts of a review that show what the agent really did: its changes to the ticket, and the commits. */

import { Plus } from "lucide-preact";
import type { Review, Ticket } from "../../api/types";
import { edit } from "../../state/commands";
import { session } from "../../state/session";
import { Commit } from "../../ticket/commits/Commit";
import { t as git } from "../../ticket/commits/messages";
import { describeChange, shortSha } from "../../ticket/history/describe";
import { Revision } from "../../ticket/history/Revision";
import { isProse } from "../../ticket/proseField";
import { Button } from "../../ui/Button";
import { Section } from "../../ui/Section";
import { t } from "./messages";

/** The diffs of later commits are fetched when they are opened. */
const OPEN_COMMITS = 5;

export function AgentChanges({ ticket, changes }: { ticket: Ticket } & Pick<Review, "changes">) {
  const others = changes.filter((delta) => !isProse(delta));
  return (
    <Section title={t.changes}>
      {changes.length === 0 && <p class="faint">{t.noChanges}</p>}
      {changes.filter(isProse).map((delta) => (
        <Revision key={delta.field} ticket={ticket} delta={delta} />
      ))}
      {others.length > 0 && (
        <ul class="review-changes">
          {others.map((delta, index) => (
            <li key={index}>{describeChange(delta)}</li>
          ))}
        </ul>
      )}
    </Section>
  );
}

interface Props extends Pick<Review, "commits"> {
  ticket: Ticket;
  /** Commits are expected, so the review says so if there are none. */
  expected: boolean;
}

export function Evidence({ ticket, commits, expected }: Props) {
  const recorded = commits.filter((commit) => commit.recorded);
  const mentions = commits.filter((commit) => !commit.recorded);
  const record = (sha: string) => edit(ticket.guid, { commit: sha }, t.recorded(shortSha(sha)));
  return (
    <>
      {(expected || recorded.length > 0) && (
        <Section title={git.commits}>
          {recorded.length === 0 && <p class="faint">{t.noCommits}</p>}
          <ul class="commits">
            {recorded.map(({ sha, commit }, index) => (
              <Commit key={sha} sha={sha} commit={commit} startsOpen={index < OPEN_COMMITS} />
            ))}
          </ul>
        </Section>
      )}
      {mentions.length > 0 && (
        <Section title={t.mentions}>
          <ul class="commits">
            {mentions.map(({ sha, commit }) => (
              <Commit key={sha} sha={sha} commit={commit}>
                {session.value.person && (
                  <Button small variant="outline" icon={Plus} onClick={() => record(sha)}>
                    {t.record}
                  </Button>
                )}
              </Commit>
            ))}
          </ul>
        </Section>
      )}
    </>
  );
}
