import "./ticket.css";
import "./badges.css";
import { Ban, Bot, Clock, FileDiff, GitMerge, User } from "lucide-preact";
import type { Card, Claim } from "../api/types";
import { messages } from "../i18n";
import { formatAgo } from "../i18n/format";
import { claimWords, useIsStale } from "./claim";
import { Due } from "./Due";
import { ProgressRing } from "./icons";
import { t } from "./messages";
import { shownName } from "./vocabulary";

const words = messages(
  {
    proposals: (count: number) => (count === 1 ? "Proposal" : `${count} proposals`),
    conflicts: (count: number) => (count === 1 ? "Conflict" : `${count} conflicts`),
  },
  {
    proposals: (count) => (count === 1 ? "提议" : `${count} 项提议`),
    conflicts: (count) => (count === 1 ? "冲突" : `${count} 处冲突`),
  },
);

function Holder({ claim }: { claim: Claim }) {
  const stale = useIsStale(claim);
  const tip = [
    `${claimWords.holds(claim.agent)} ·`,
    claimWords.active(formatAgo(claim.activeAt)),
    stale && claimWords.lapsed,
  ];
  return (
    <span class="chip claim" data-stale={stale || undefined} title={tip.filter(Boolean).join(" ")}>
      <Bot />
      <span class="truncate">{claim.agent}</span>
      <span class="claim-age">{formatAgo(claim.at)}</span>
      {stale && <strong>{claimWords.stale}</strong>}
    </span>
  );
}

/**
 * What a ticket's row or card says of its state: what awaits a decision, a block, its due date, who has
 * it, and task progress.
 */
export function Badges({ card }: { card: Card }) {
  const { request, proposals, conflicts, claim, assignee, blocked, tasksDone, tasksTotal } = card;
  return (
    <>
      {request && (
        <span class="chip awaiting" title={t.awaiting}>
          <Clock />
          {request.target === "Complete" ? t.asksComplete : t.asksClose}
        </span>
      )}
      {proposals > 0 && (
        <span class="chip awaiting" title={t.awaiting}>
          <FileDiff />
          {words.proposals(proposals)}
        </span>
      )}
      {conflicts > 0 && (
        <span class="chip disputed" title={t.awaiting}>
          <GitMerge />
          {words.conflicts(conflicts)}
        </span>
      )}
      {blocked !== null && (
        <span class="chip blocked" title={blocked}>
          <Ban />
          {t.blocked}
        </span>
      )}
      <Due ticket={card} />
      {claim && <Holder claim={claim} />}
      {assignee && !claim && (
        <span class="chip" title={assignee}>
          <User />
          <span class="truncate">{shownName(assignee)}</span>
        </span>
      )}
      {tasksTotal > 0 && (
        <span class="chip" title={t.tasksDone(tasksDone, tasksTotal)}>
          <ProgressRing done={tasksDone} total={tasksTotal} />
          {tasksDone}/{tasksTotal}
        </span>
      )}
    </>
  );
}
