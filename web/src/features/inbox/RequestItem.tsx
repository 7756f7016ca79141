import { useQuery } from "@tanstack/preact-query";
import { Circle, CircleCheck } from "lucide-preact";
import { api } from "../../api/client";
import type { Request, Ticket } from "../../api/types";
import { LoadFailure } from "../../common/LoadFailure";
import { historyQuery } from "../../state/queries";
import type { DecisionProps } from "../../ticket/decisions/Decision";
import { t as decision } from "../../ticket/decisions/messages";
import { RequestDecision, RequestHeading } from "../../ticket/decisions/Request";
import { Markdown } from "../../ticket/markdown/Markdown";
import { t as shared } from "../../ticket/messages";
import { fieldNames } from "../../ticket/vocabulary";
import { Section } from "../../ui/Section";
import { AgentChanges, Evidence } from "./Evidence";
import { ItemLayout } from "./ItemLayout";
import { t } from "./messages";

/** A review: what was asked for beside what the agent says it did, and then what it really did. */
export function RequestItem(props: { ticket: Ticket; request: Request } & DecisionProps) {
  const { ticket, request } = props;
  const { data: review, error } = useQuery({
    queryKey: ["review", ticket.guid],
    queryFn: () => api.review(ticket.guid),
    gcTime: 0,
  });
  const completes = request.target === "Complete";
  // A request to close abandons the work, so it shows the description in place of the verify criteria.
  const shownField = completes ? "verifyCriteria" : "description";

  return (
    <ItemLayout label={decision.request} buttons={<RequestDecision {...props} />}>
      <RequestHeading request={request} />
      <div class="side-by-side">
        <Text title={fieldNames[shownField]} text={ticket[shownField]} blank={t.noText} ticket={ticket} />
        <Text title={t.note} text={request.note} blank={t.noNote} ticket={ticket} />
      </div>
      <LastDenial ticket={ticket} />
      <Tasks tasks={ticket.tasks} />
      {error && !review && <LoadFailure error={error} />}
      {review && <AgentChanges ticket={ticket} changes={review.changes} />}
      {review && <Evidence ticket={ticket} commits={review.commits} expected={completes} />}
    </ItemLayout>
  );
}

function Text({
  title,
  text,
  blank,
  ticket,
}: {
  title: string;
  text: string;
  blank?: string;
  ticket: Ticket;
}) {
  return (
    <Section title={title}>
      {text.trim() ? <Markdown text={text} ticket={ticket} /> : <p class="faint">{blank}</p>}
    </Section>
  );
}

/** Shows why the last request was denied, so that the new one can be checked against that. */
function LastDenial({ ticket }: { ticket: Ticket }) {
  const history = useQuery(historyQuery(ticket.guid)).data;
  const last = history?.flatMap(({ changes }) => changes).findLast(({ field }) => field === "decision");
  if (last?.to !== "denied" || !last.item) return null;
  return <Text title={t.deniedBefore} text={last.item} ticket={ticket} />;
}

function Tasks({ tasks }: Pick<Ticket, "tasks">) {
  if (tasks.length === 0) return null;
  const tally = shared.tasksDone(tasks.filter(({ done }) => done).length, tasks.length);
  return (
    <Section title={fieldNames.tasks} aside={<span class="faint">{tally}</span>}>
      <ul class="review-tasks">
        {tasks.map(({ id, text, done }) => (
          <li key={id} data-done={done || undefined}>
            {done ? <CircleCheck /> : <Circle />}
            <span class="visually-hidden">{decision.ticks[done ? "done" : "open"]}: </span>
            {text}
          </li>
        ))}
      </ul>
    </Section>
  );
}
